/*
 * Architectural PEBS: the buffer is described in MSRs, and each counter has its own configuration. IA32_PEBS_ENABLE
 * and MSR_PEBS_DATA_CFG do not exist (Linux, intel_pmu_enable_event_ext() and intel_pmu_drain_arch_pebs()).
 */
#include "arch/x86/memory.h"
#include "arch/x86/msr.h"
#include "pmu/counters.h"
#include "pmu/driver.h"
#include "pmu/registers.h"

enum { MSR_PEBS_BASE = 0x3f4, MSR_PEBS_INDEX = 0x3f5 };

#define INDEX_OFFSET UINT64_C(0x7fffff0)
#define INDEX_FULL   BIT(31)
#define INDEX_ENABLE BIT(32)
enum { INDEX_THRESHOLD_SHIFT = 36, THRESHOLD_UNIT = 16 };

#define CONFIG_CAPTURED  BIT(35)
#define CONFIG_GENERAL   BIT(36)
#define CONFIG_FIXED     BIT(37)
#define CONFIG_METRICS   BIT(38)
#define CONFIG_BRANCHES  (BIT(40) | BIT(41))
#define CONFIG_XMM       BIT(49)
#define CONFIG_REGISTERS BIT(61)
#define CONFIG_MEMORY    BIT(62)
#define CONFIG_ENABLE    BIT(63)

static uint64_t empty_index(const struct recording *recording)
{
    return INDEX_ENABLE | (uint64_t)recording->threshold / THRESHOLD_UNIT << INDEX_THRESHOLD_SHIFT;
}

static uint64_t prepare(struct recording *recording, struct journal *journal)
{
    const struct sampling *sampling = &recording->sampling;
    size_t size = plain_record_size(RECORD_FORMAT_ARCHITECTURAL);

    /* A power of two pages. One record can take a page, so the usual threshold stands that far from the end. */
    size_t wanted = sampling->buffer_records ? sampling->buffer_records * size : BUFFER_SIZE;
    unsigned order = floor_log2(larger(wanted / PAGE_SIZE, 2));
    recording->capacity = PAGE_SIZE << order;
    recording->threshold =
        sampling->interrupt_records ? sampling->interrupt_records * size : recording->capacity - PAGE_SIZE;

    /* The base is physical, as all our addresses are. */
    journal_write(journal, MSR_PEBS_BASE, (uintptr_t)recording->buffer | order);
    journal_write(journal, MSR_PEBS_INDEX, empty_index(recording));
    return 0;
}

static uint64_t groups_of(const struct sampling *sampling)
{
    return CONFIG_MEMORY | (sampling->groups & GROUP_REGISTERS ? CONFIG_REGISTERS : 0) |
           (sampling->groups & GROUP_XMM ? CONFIG_XMM : 0) | (sampling->groups & GROUP_BRANCHES ? CONFIG_BRANCHES : 0) |
           (bits(sampling->captured, 31, 0) ? CONFIG_GENERAL | CONFIG_CAPTURED : 0) |
           (bits(sampling->captured, 47, 32) ? CONFIG_FIXED : 0) |
           (sampling->captured & BIT(METRICS_COUNTER) ? CONFIG_METRICS : 0);
}

static void enable(const struct recording *recording, struct journal *journal)
{
    const struct cpu *cpu = recording->cpu;
    uint64_t others = recording->sampling.captured & counters_with_pebs_msr(cpu) & ~BIT(recording->counter);
    for (; others; others &= others - 1)
        journal_write(journal, counter_pebs_msr((unsigned)__builtin_ctzll(others)), CONFIG_CAPTURED);

    /* CPUID.23H.4:EBX bit n permits bit 32+n. */
    uint64_t groups = groups_of(&recording->sampling) & (uint64_t)cpu->pmu.architectural_groups << 32;
    uint32_t reload = (uint32_t)counter_start_value(cpu, recording->sampling.period);
    journal_write(journal, counter_pebs_msr(recording->counter), CONFIG_ENABLE | groups | reload);
}

static struct buffer_index read_index(const struct recording *recording)
{
    (void)recording;
    uint64_t index;
    msr_read(MSR_PEBS_INDEX, &index);
    return (struct buffer_index){.raw = index, .used = index & INDEX_OFFSET, .full = index & INDEX_FULL};
}

static void rewind_buffer(const struct recording *recording)
{
    msr_write(MSR_PEBS_INDEX, empty_index(recording));
}

const struct pebs_driver architectural_driver = {prepare, enable, read_index, rewind_buffer, BIT(54)};
