#include "qemu/model/msr.h"

#include "qemu/model/apic.h"
#include "qemu/model/cpu.h"
#include "qemu/model/smi.h"

enum {
    MSR_TSC = 0x10,
    MSR_SMI_COUNT = 0x34,
    MSR_MICROCODE = 0x8B,
    MSR_PLATFORM_INFO = 0xCE,
    MSR_ARCH_CAPABILITIES = 0x10A,
    MSR_MISC_ENABLE = 0x1A0,
    MSR_PREFETCH_CONTROL = 0x1A4,
    MSR_PAT = 0x277,
};
#define MSR_TSC_AUXILIARY 0xC0000103

// Some parts have each of these. The others raise #GP, unless the machine file lists it under plain-msrs.
static const uint32_t optional_msrs[] = {0x6D, MSR_BYPASS, 0x3F7, 0x1320, 0x1321};

enum msr_result msr_keep(struct msr_access *access, uint64_t *value, uint64_t writable)
{
    if (!access->write)
        access->value = *value;
    else if (access->value & ~writable)
        return MSR_FAULTS;
    else
        *value = access->value;
    return MSR_DONE;
}

enum msr_result msr_constant(struct msr_access *access, uint64_t value)
{
    return access->write ? MSR_FAULTS : msr_keep(access, &value, 0);
}

static void add_plain(struct cpu *cpu, uint32_t number, uint64_t value)
{
    g_hash_table_insert(cpu->plain_msrs, GUINT_TO_POINTER(number), g_memdup2(&value, sizeof value));
}

void msrs_init(struct cpu *cpu)
{
    enum { USUAL_MISC_ENABLE = 0x850089, DS_PEBS_UNAVAILABLE = 1 << 12, SPECULATION_FEATURE_BITS = 26 };
    cpu->plain_msrs = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < cpu->kind->plain_msrs->len; i++)
        add_plain(cpu, g_array_index(cpu->kind->plain_msrs, uint32_t, i), 0);
    add_plain(cpu, MSR_MISC_ENABLE,
              USUAL_MISC_ENABLE | (cpu->kind->pmu.format == FORMAT_ARCHITECTURAL ? DS_PEBS_UNAVAILABLE : 0));
    if (leaves_get(cpu->kind->leaves, LEAF_MORE_FEATURES, 0).edx >> SPECULATION_FEATURE_BITS)
        add_plain(cpu, MSR_SPECULATION_CONTROL, 0);
}

uint64_t msr_plain_value(const struct cpu *cpu, uint32_t number)
{
    const uint64_t *value = g_hash_table_lookup(cpu->plain_msrs, GUINT_TO_POINTER(number));
    return value ? *value : 0;
}

static enum msr_result access_plain(struct cpu *cpu, struct msr_access *access)
{
    uint64_t *value = g_hash_table_lookup(cpu->plain_msrs, GUINT_TO_POINTER(access->number));
    if (value)
        return msr_keep(access, value, UINT64_MAX);
    for (size_t i = 0; i < G_N_ELEMENTS(optional_msrs); i++)
        if (access->number == optional_msrs[i])
            return MSR_FAULTS;
    return access->number == MSR_SPECULATION_CONTROL ? MSR_FAULTS : MSR_UNKNOWN;
}

static enum msr_result access_core(struct cpu *cpu, struct msr_access *access)
{
    enum { BUS_KHZ = 100000, NO_KNOWN_LEAKS = 0x0D10E16B, HAS_XAPIC_STATUS = 1 << 21 };
    switch (access->number) {
    case MSR_TSC:
        access->runs_by_itself = true;
        return access->write ? MSR_DONE : msr_constant(access, clock_stamp(cpu->qemu));
    case MSR_SMI_COUNT:
        return msr_constant(access, smi_count());
    case MSR_MICROCODE:
        return access->write ? MSR_DONE : msr_constant(access, cpu->kind->microcode << 32);
    case MSR_PLATFORM_INFO:
        return msr_constant(access, spec->tsc_khz / BUS_KHZ << 8);
    case MSR_ARCH_CAPABILITIES:
        return msr_constant(access, NO_KNOWN_LEAKS | (spec->x2apic ? HAS_XAPIC_STATUS : 0));
    case MSR_PREFETCH_CONTROL:
        if (!access->write)
            return msr_constant(access, cpu->core->prefetchers.control);
        return prefetchers_control(&cpu->core->prefetchers, access->value) ? MSR_DONE : MSR_FAULTS;
    case MSR_PAT:
        if (access->write) {
            cpu->tlb.pat = access->value;
            tlb_forget_all(&cpu->tlb);
        }
        return MSR_UNKNOWN;
    case MSR_TSC_AUXILIARY:
        cpu->tsc_auxiliary = access->write ? access->value : cpu->tsc_auxiliary;
        return MSR_UNKNOWN;
    default:
        return MSR_UNKNOWN;
    }
}

enum msr_result msr_access(struct cpu *cpu, struct msr_access *access)
{
    static enum msr_result (*const owners[])(struct cpu *, struct msr_access *) = {pmu_access_msr, access_core,
                                                                                   apic_access_msr, access_plain};
    for (unsigned i = 0; i < spec->faults->len; i++) {
        const struct fault *fault = &g_array_index(spec->faults, struct fault, i);
        if (fault->kind == FAULT_MSR_GP && fault->values[0] == access->number)
            return MSR_FAULTS;
    }
    enum msr_result result = MSR_UNKNOWN;
    for (size_t i = 0; i < G_N_ELEMENTS(owners) && result == MSR_UNKNOWN; i++)
        result = owners[i](cpu, access);
    return result;
}
