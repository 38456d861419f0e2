#include "pmu/counters.h"

#include "arch/x86/msr.h"
#include "decoder/record.h"
#include "pmu/registers.h"

enum {
    MSR_COUNTER = 0xc1,
    MSR_SELECT = 0x186,
    MSR_FIXED_COUNTER = 0x309,
    MSR_METRICS = 0x329,
    MSR_FULL_WIDTH_COUNTER = 0x4c1,
};

/* From version 6 each counter has a block of four registers, and counters past the eighth may have no others. */
enum { BLOCKS_VERSION = 6, GENERAL_BLOCKS = 0x1900, FIXED_BLOCKS = 0x1980, BLOCK_SIZE = 4 };
enum { BLOCK_VALUE, BLOCK_SELECT, BLOCK_RELOAD, BLOCK_PEBS };

enum { FIXED_FIELD_WIDTH = 4, FIXED_COUNTING = 0x3 };

#define DEBUGCTL_TRACING       (BIT(6) | BIT(7) | BIT(8))
#define DEBUGCTL_FREEZE_ON_PMI (BIT(11) | BIT(12))
#define DEBUGCTL_FREEZE_IN_SMM BIT(14)

static uint32_t block_of(unsigned counter)
{
    if (counter >= FIRST_FIXED_COUNTER)
        return FIXED_BLOCKS + (counter - FIRST_FIXED_COUNTER) * BLOCK_SIZE;
    return GENERAL_BLOCKS + counter * BLOCK_SIZE;
}

uint32_t counter_value_msr(const struct cpu *cpu, unsigned counter)
{
    if (counter == METRICS_COUNTER)
        return MSR_METRICS;
    if (cpu->pmu.version >= BLOCKS_VERSION)
        return block_of(counter) + BLOCK_VALUE;
    if (counter >= FIRST_FIXED_COUNTER)
        return MSR_FIXED_COUNTER + counter - FIRST_FIXED_COUNTER;
    /* The narrow register takes 32 bits and extends their sign, which serves every period that we use. */
    return (cpu->pmu.capabilities & CAPABILITY_FULL_WIDTH ? MSR_FULL_WIDTH_COUNTER : MSR_COUNTER) + counter;
}

uint32_t counter_select_msr(const struct cpu *cpu, unsigned counter)
{
    return cpu->pmu.version >= BLOCKS_VERSION ? block_of(counter) + BLOCK_SELECT : MSR_SELECT + counter;
}

uint32_t counter_pebs_msr(unsigned counter)
{
    return block_of(counter) + BLOCK_PEBS;
}

uint64_t counters_with_pebs_msr(const struct cpu *cpu)
{
    if (cpu->pmu.record_format != RECORD_FORMAT_ARCHITECTURAL)
        return 0;
    return (uint64_t)cpu->pmu.fixed_counters << FIRST_FIXED_COUNTER | cpu->pmu.pebs_counters;
}

uint64_t counter_start_value(const struct cpu *cpu, uint32_t period)
{
    return bits(-(uint64_t)period, cpu->pmu.counter_width - 1U, 0);
}

/* The highest of the first four: every core has those, and 0 and 1 are the ones that ask for long periods (PDist). */
unsigned counter_choose(uint32_t allowed)
{
    if (!allowed)
        return NO_COUNTER;
    return allowed & 0xf ? floor_log2(allowed & 0xf) : (unsigned)__builtin_ctz(allowed);
}

void counter_program_general(struct journal *journal, const struct cpu *cpu, unsigned counter,
                             const struct event *event, uint64_t value)
{
    if (event->response_msr)
        journal_write(journal, event->response_msr, event->response);
    journal_write(journal, counter_value_msr(cpu, counter), value);
    journal_write(journal, counter_select_msr(cpu, counter), event->select | SELECT_COUNTING);
}

static uint64_t fixed_counting_bits(unsigned counter)
{
    return (uint64_t)FIXED_COUNTING << (counter - FIRST_FIXED_COUNTER) * FIXED_FIELD_WIDTH;
}

void counter_program_fixed(struct journal *journal, const struct cpu *cpu, unsigned counter, uint64_t value)
{
    journal_write(journal, counter_value_msr(cpu, counter), value);
    if (counter != METRICS_COUNTER)
        journal_change(journal, MSR_FIXED_CTR_CTRL, 0, fixed_counting_bits(counter));
}

/*
 * Clearing IA32_PERF_GLOBAL_CTRL is not enough: with the freeze, the return from an SMI sets its enable bits
 * (SDM vol. 3B, "IA32_DEBUGCTL MSR").
 */
static uint64_t deselect_all(struct journal *journal, const struct cpu *cpu)
{
    uint64_t selected = 0, fixed_control = journal_change(journal, MSR_FIXED_CTR_CTRL, UINT64_MAX, 0);
    for (unsigned counter = 0; counter < FIRST_FIXED_COUNTER; counter++)
        if ((cpu->pmu.general_counters & BIT(counter)) &&
            (journal_change(journal, counter_select_msr(cpu, counter), SELECT_ENABLE, 0) & SELECT_ENABLE))
            selected |= BIT(counter);
    for (unsigned counter = FIRST_FIXED_COUNTER; counter < FIRST_FIXED_COUNTER + 8; counter++)
        if (fixed_control & fixed_counting_bits(counter))
            selected |= BIT(counter);
    return selected;
}

uint64_t counters_silence(struct journal *journal, const struct cpu *cpu)
{
    journal_write(journal, MSR_GLOBAL_CTRL, 0);
    uint64_t selected = deselect_all(journal, cpu);

    if (cpu->pmu.record_format != RECORD_FORMAT_ARCHITECTURAL)
        journal_change(journal, MSR_PEBS_ENABLE, UINT64_MAX, 0);
    for (uint64_t left = counters_with_pebs_msr(cpu); left; left &= left - 1)
        journal_change(journal, counter_pebs_msr((unsigned)__builtin_ctzll(left)), UINT64_MAX, 0);

    if (cpu->pmu.lbr == LBR_ARCHITECTURAL)
        journal_change(journal, MSR_LBR_CTL, LBR_ENABLE, 0);
    journal_change(journal, MSR_DEBUGCTL, DEBUGCTL_LBR | DEBUGCTL_TRACING | DEBUGCTL_FREEZE_ON_PMI,
                   cpu->pmu.capabilities & CAPABILITY_SMM_FREEZE ? DEBUGCTL_FREEZE_IN_SMM : 0);
    return selected;
}

void counters_acknowledge(void)
{
    uint64_t status;
    if (msr_read(MSR_GLOBAL_STATUS, &status) && status)
        msr_write(MSR_GLOBAL_STATUS_RESET, status);
}
