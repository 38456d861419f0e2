// The PMU's registers. Addresses and reserved bits: SDM vol. 4, and Linux's msr-index.h for architectural PEBS.
#include "qemu/model/cpu.h"

enum {
    MSR_COUNTER = 0xC1,
    MSR_FORCE_ABORT = 0x10F,
    MSR_SELECT = 0x186,
    MSR_OFFCORE_RESPONSE = 0x1A6,
    MSR_DEBUGCTL = 0x1D9,
    MSR_FIXED_COUNTER = 0x309,
    MSR_METRICS = 0x329,
    MSR_CAPABILITIES = 0x345,
    MSR_FIXED_CONTROL = 0x38D,
    MSR_GLOBAL_STATUS = 0x38E,
    MSR_GLOBAL_CONTROL = 0x38F,
    MSR_STATUS_RESET = 0x390,
    MSR_STATUS_SET = 0x391,
    MSR_OFF_MODULE_RESPONSE = 0x3E0,
    MSR_PEBS_ENABLE = 0x3F1,
    MSR_DATA_CONFIG = 0x3F2,
    MSR_PEBS_BASE = 0x3F4,
    MSR_PEBS_INDEX = 0x3F5,
    MSR_LATENCY_THRESHOLD = 0x3F6,
    MSR_FULL_WIDTH_COUNTER = 0x4C1,
    MSR_DS_AREA = 0x600,
    MSR_COUNTER_BLOCKS = 0x1900,
};
enum { LEGACY_COUNTERS = 10, LEGACY_FIXED_COUNTERS = 7, BLOCK_REGISTERS = 4, DEBUGCTL_BITS = 0xFFC7 };
enum counter_register { VALUE, SELECT, RELOAD_CONFIG, PEBS_CONFIG, NARROW_VALUE };

#define STATUS_INDICATORS UINT64_C(0xFCC1000000000000)
#define PEBS_BASE_BITS    UINT64_C(0x000FFFFFFFFFF00F)
#define PEBS_INDEX_BITS   UINT64_C(0x07FFFFF187FFFFF0)

static uint64_t select_bits(const struct kind *kind)
{
    enum { HAS_UMASK2 = 1, HAS_EQUAL = 2, HAS_USER_DISABLE = 4 };
    uint32_t extensions = leaves_get(kind->leaves, LEAF_PMU_EXTENSION, 0).ebx;
    bool logs_to_lbr = leaves_get(kind->leaves, LEAF_LBR, 0).ecx >> 16;
    return UINT32_MAX | (kind->pmu.format >= 2 ? BIT(32) | BIT(33) : 0) |
           (kind->pmu.capabilities & CAPABILITY_ADAPTIVE ? SELECT_ADAPTIVE : 0) | (logs_to_lbr ? BIT(35) : 0) |
           (extensions & HAS_EQUAL ? BIT(36) : 0) | (extensions & HAS_USER_DISABLE ? BIT(37) : 0) |
           (extensions & HAS_UMASK2 ? UINT64_C(0xFF) << 40 : 0);
}

static enum msr_result access_value(struct cpu *cpu, struct msr_access *access, unsigned index)
{
    struct counter *counter = &cpu->pmu.counters[index];
    access->runs_by_itself = true;
    enum msr_result result = msr_keep(access, &counter->value, COUNTER_VALUES);
    if (access->write && result == MSR_DONE) {
        counter->armed = false;
        counter->period = BIT(COUNTER_WIDTH) - counter->value;
        if (index == SLOTS_COUNTER)
            cpu->pmu.slots_retired = 0;
    }
    return result;
}

static enum msr_result access_counter(struct cpu *cpu, struct msr_access *access, unsigned index,
                                      enum counter_register which)
{
    const struct pmu_design *design = &cpu->kind->pmu;
    if (index >= COUNTER_LIMIT || !(design->counters >> index & 1))
        return MSR_FAULTS;
    struct counter *counter = &cpu->pmu.counters[index];
    switch (which) {
    case NARROW_VALUE:
        access->value = (uint64_t)(int32_t)access->value & COUNTER_VALUES;
        return access_value(cpu, access, index);
    case VALUE:
        return access_value(cpu, access, index);
    case SELECT:
        return index < FIRST_FIXED_COUNTER ? msr_keep(access, &counter->select, select_bits(cpu->kind)) : MSR_FAULTS;
    case RELOAD_CONFIG:
        return msr_keep(access, &counter->reload_config, UINT64_MAX);
    default:
        if (design->format != FORMAT_ARCHITECTURAL)
            return MSR_FAULTS;
        return msr_keep(access, &counter->pebs_config, UINT32_MAX | CONFIG_ENABLE | design->record_groups);
    }
}

static enum msr_result access_by_range(struct cpu *cpu, struct msr_access *access)
{
    const struct pmu_design *design = &cpu->kind->pmu;
    uint32_t number = access->number;
    if (number - MSR_COUNTER < LEGACY_COUNTERS)
        return access_counter(cpu, access, number - MSR_COUNTER, NARROW_VALUE);
    if (number - MSR_SELECT < LEGACY_COUNTERS)
        return access_counter(cpu, access, number - MSR_SELECT, SELECT);
    if (number - MSR_FIXED_COUNTER < LEGACY_FIXED_COUNTERS)
        return access_counter(cpu, access, FIRST_FIXED_COUNTER + number - MSR_FIXED_COUNTER, VALUE);
    if (number - MSR_FULL_WIDTH_COUNTER < LEGACY_COUNTERS)
        return design->capabilities & CAPABILITY_FULL_WIDTH
                   ? access_counter(cpu, access, number - MSR_FULL_WIDTH_COUNTER, VALUE)
                   : MSR_FAULTS;
    uint32_t offset = number - MSR_COUNTER_BLOCKS;
    if (offset < COUNTER_LIMIT * BLOCK_REGISTERS)
        return design->version >= 6 ? access_counter(cpu, access, offset / BLOCK_REGISTERS, offset % BLOCK_REGISTERS)
                                    : MSR_FAULTS;
    offset = number - design->responses.first_msr;
    if (offset < design->responses.register_count)
        return msr_keep(access, &cpu->pmu.responses[offset], design->responses.writable);
    if (number - MSR_OFFCORE_RESPONSE < 2 || number - MSR_OFF_MODULE_RESPONSE < RESPONSE_REGISTER_LIMIT)
        return MSR_FAULTS;
    return branches_access_msr(cpu, access);
}

static uint64_t fixed_control_bits(const struct pmu_design *design)
{
    uint64_t bits = 0, nibble = 0xF | (design->capabilities & CAPABILITY_ADAPTIVE ? BIT(32) : 0);
    for (uint64_t left = design->counters >> FIRST_FIXED_COUNTER; left; left &= left - 1)
        bits |= nibble << 4 * __builtin_ctzll(left);
    return bits;
}

static uint64_t pebs_enable_bits(const struct pmu_design *design)
{
    if (design->version >= 5)
        return design->pebs_counters;
    uint64_t general = (uint32_t)design->pebs_counters;
    return general | general << FIRST_FIXED_COUNTER | (design->format == 1 && design->store_event.event ? BIT(63) : 0);
}

static uint64_t data_config_bits(const struct pmu_design *design)
{
    uint64_t counters = (design->counters & 0xFFFF) << 32 | design->counters >> FIRST_FIXED_COUNTER << 48;
    return 0xFF00000F | (design->format >= 6 ? 0x30 | counters : 0);
}

static enum msr_result change_status(struct cpu *cpu, struct msr_access *access, bool set)
{
    uint64_t bits = 0;
    enum msr_result result = msr_keep(access, &bits, cpu->kind->pmu.counters | STATUS_INDICATORS);
    cpu->pmu.global_status = set ? cpu->pmu.global_status | bits : cpu->pmu.global_status & ~bits;
    return result;
}

static enum msr_result keep_if(bool exists, struct msr_access *access, uint64_t *value, uint64_t writable)
{
    return exists ? msr_keep(access, value, writable) : MSR_FAULTS;
}

static enum msr_result access_register(struct cpu *cpu, struct msr_access *access)
{
    const struct pmu_design *design = &cpu->kind->pmu;
    struct pmu *pmu = &cpu->pmu;
    bool architectural = design->format == FORMAT_ARCHITECTURAL, has_metrics = design->slots_per_cycle;
    switch (access->number) {
    case MSR_FORCE_ABORT:
        return keep_if(leaves_get(cpu->kind->leaves, LEAF_MORE_FEATURES, 0).edx >> 13 & 1, access, &pmu->force_abort,
                       7);
    case MSR_DEBUGCTL:
        return msr_keep(access, &pmu->debug_control, DEBUGCTL_BITS);
    case MSR_METRICS:
        access->runs_by_itself = true;
        return keep_if(has_metrics, access, &(uint64_t){pmu_metrics(pmu)}, UINT64_MAX);
    case MSR_CAPABILITIES:
        return msr_constant(access, design->capabilities);
    case MSR_FIXED_CONTROL:
        return msr_keep(access, &pmu->fixed_control, fixed_control_bits(design));
    case MSR_GLOBAL_STATUS:
        return msr_constant(access, pmu->global_status);
    case MSR_GLOBAL_CONTROL:
        return msr_keep(access, &pmu->global_control, design->counters | (has_metrics ? BIT(METRICS_ENABLE_BIT) : 0));
    case MSR_STATUS_RESET:
        return change_status(cpu, access, false);
    case MSR_STATUS_SET:
        return design->version >= 4 ? change_status(cpu, access, true) : MSR_FAULTS;
    case MSR_PEBS_ENABLE:
        return keep_if(!architectural, access, &pmu->pebs_enable, pebs_enable_bits(design));
    case MSR_DATA_CONFIG:
        return keep_if(!architectural && (design->capabilities & CAPABILITY_ADAPTIVE), access, &pmu->data_config,
                       data_config_bits(design));
    case MSR_PEBS_BASE:
        return keep_if(architectural, access, &pmu->pebs_base, PEBS_BASE_BITS);
    case MSR_PEBS_INDEX:
        return keep_if(architectural, access, &pmu->pebs_index, PEBS_INDEX_BITS);
    case MSR_LATENCY_THRESHOLD:
        return msr_keep(access, &pmu->latency_threshold, UINT16_MAX);
    case MSR_DS_AREA:
        return msr_keep(access, &pmu->debug_store, UINT64_MAX);
    default:
        return access_by_range(cpu, access);
    }
}

enum msr_result pmu_access_msr(struct cpu *cpu, struct msr_access *access)
{
    enum msr_result result = access_register(cpu, access);
    if (result == MSR_DONE && access->write)
        pmu_configure(cpu);
    return result;
}

bool pmu_read_counter(struct cpu *cpu, uint32_t selector, uint64_t *value)
{
    enum { METRICS = 1 << 29, FIXED = 1 << 30 };
    if (selector == METRICS && cpu->kind->pmu.slots_per_cycle) {
        *value = pmu_metrics(&cpu->pmu);
        return true;
    }
    uint32_t number = selector & ~(uint32_t)FIXED, index = number + (selector & FIXED ? FIRST_FIXED_COUNTER : 0);
    if (number >= COUNTER_LIMIT - FIRST_FIXED_COUNTER || !(cpu->kind->pmu.counters >> index & 1))
        return false;
    *value = cpu->pmu.counters[index].value;
    return true;
}
