#include "pmu/takeover.h"

#include "arch/x86/clock.h"
#include "arch/x86/memory.h"
#include "arch/x86/msr.h"
#include "arch/x86/smp.h"
#include "pmu/counters.h"
#include "pmu/errata.h"
#include "pmu/registers.h"

enum { MOST_FAULTS = 12 };

struct msr_list {
    uint32_t msrs[MOST_FAULTS];
    unsigned count;
};

struct taken_cpu {
    struct journal journal;
    uint64_t running;
    struct msr_list faults;
};

static struct {
    struct taken_cpu *cpus;
    struct direct_to_core direct_to_core;
} taken;

static void list_add(struct msr_list *list, uint32_t msr)
{
    for (unsigned index = 0; index < list->count; index++)
        if (list->msrs[index] == msr)
            return;
    if (list->count < MOST_FAULTS)
        list->msrs[list->count++] = msr;
}

static void probe_writable(struct msr_list *faults, uint32_t msr)
{
    uint64_t value;
    if (msr && !(msr_read(msr, &value) && msr_write(msr, value)))
        list_add(faults, msr);
}

/* The tests can do without each of these, but the log should say why they did. */
static void probe_optional_registers(const struct core *core, struct msr_list *faults)
{
    uint64_t count;
    if (!msr_read(MSR_SMI_COUNT, &count))
        list_add(faults, MSR_SMI_COUNT);
    for (unsigned index = 0; index < MAX_PREFETCHER_CONTROLS; index++)
        probe_writable(faults, core->prefetchers[index].msr);
    for (size_t index = 0; index < core->witness_count; index++)
        probe_writable(faults, core->witnesses[index].event.response_msr);
}

static bool is_supported(const struct cpu *cpu)
{
    return cpu->online && !cpu->unsupported;
}

static void take_this_cpu(void *all_cpus)
{
    const struct cpu *cpu = (const struct cpu *)all_cpus + smp_current();
    struct taken_cpu *state = &taken.cpus[smp_current()];
    if (!is_supported(cpu))
        return;
    state->running = counters_silence(&state->journal, cpu);
    errata_disable_bypass(&state->journal, cpu);
    if (state->journal.refused)
        list_add(&state->faults, state->journal.refused);
    probe_optional_registers(cpu->core, &state->faults);
}

static void report(uint32_t cpu_count, struct text *notes)
{
    uint64_t running = 0;
    uint32_t running_cpus = 0;
    struct msr_list faults = {0};
    for (const struct taken_cpu *state = taken.cpus; state < taken.cpus + cpu_count; state++) {
        running |= state->running;
        running_cpus += state->running != 0;
        for (unsigned index = 0; index < state->faults.count; index++)
            list_add(&faults, state->faults.msrs[index]);
    }
    if (running)
        text_add(notes, " firmware-counters=0x%lx firmware-counter-cpus=%u", running, running_cpus);
    for (unsigned index = 0; index < faults.count; index++)
        text_add(notes, "%s0x%x", index ? "," : " faulting-msrs=", faults.msrs[index]);
}

void pmu_take_over(const struct machine *machine, struct text *notes)
{
    if (!taken.cpus)
        taken.cpus = memory_zeroed(machine->cpu_count * sizeof(*taken.cpus));
    if (!taken.cpus) {
        text_add(notes, " pmu-takeover=no-memory");
        return;
    }
    smp_call_all(take_this_cpu, machine->cpus, SECOND);
    report(machine->cpu_count, notes);

    if (is_supported(&machine->cpus[0]) && (machine->cpus[0].core->quirks & QUIRK_FAST_PATHS)) {
        errata_disable_direct_to_core(&taken.direct_to_core);
        text_add(notes, " direct-to-core-controls=%u", taken.direct_to_core.count);
    }
}

static void hand_back_this_cpu(void *unused)
{
    (void)unused;
    journal_undo(&taken.cpus[smp_current()].journal, 0);
}

void pmu_hand_back(void)
{
    if (!taken.cpus)
        return;
    errata_restore_direct_to_core(&taken.direct_to_core);
    smp_call_all(hand_back_this_cpu, NULL, SECOND);
}
