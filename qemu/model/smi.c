#include "qemu/model/smi.h"

#include "qemu/model/chance.h"

// The handler's data lies under the video window, as legacy SMRAM does.
enum { USUAL_MICROSECONDS_APART = 40000, HANDLER_MICROSECONDS = 40, HANDLER_DATA = 0xA0000, HANDLER_LINES = 384 };

uint64_t smi_due;
static uint64_t count;

void smi_init(void)
{
    const struct fault *storm = injected(FAULT_SMI_STORM);
    uint64_t apart = clock_cycles(storm ? CLAMP(storm->values[0], 1, G_USEC_PER_SEC) : USUAL_MICROSECONDS_APART);
    smi_due = clock_now + apart / 2 + chance_bits() % apart;
}

uint64_t smi_count(void)
{
    return count;
}

void smi_take(struct cpu *cpu, const struct instruction *next)
{
    count++;
    bool frozen = cpu->pmu.debug_control & DEBUGCTL_FREEZE_IN_SMM;
    for (uint32_t line = line_of(HANDLER_DATA); line < line_of(HANDLER_DATA) + HANDLER_LINES; line++) {
        struct outcome outcome = core_request(cpu->core, line, INTENT_READ);
        if (!frozen)
            pmu_count(cpu, OCCURRENCE_LOAD, &(struct event){.instruction = next, .place = outcome.place}, 1);
    }
    clock_now += clock_cycles(HANDLER_MICROSECONDS);
    if (frozen)
        cpu->pmu.counted_at += clock_cycles(HANDLER_MICROSECONDS);
    smi_init();
}
