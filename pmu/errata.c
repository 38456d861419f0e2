#include "pmu/errata.h"

#include "arch/x86/msr.h"
#include "pmu/counters.h"
#include "pmu/registers.h"

/* The events are those of Linux's intel_pmu_nhm_workaround(). */
void errata_cleanse_counters(struct journal *journal, const struct cpu *cpu)
{
    static const struct event events[] = {{.select = 0xb5}, {.select = 0xd2}, {.select = 0xb1}, {.select = 0xb1}};
    if (!(cpu->core->quirks & QUIRK_NEHALEM_COUNTERS))
        return;
    unsigned length = journal->length;
    for (unsigned counter = 0; counter < COUNT_OF(events); counter++)
        counter_program_general(journal, cpu, counter, &events[counter], 0);
    msr_write(MSR_GLOBAL_CTRL, BIT(COUNT_OF(events)) - 1);
    msr_write(MSR_GLOBAL_CTRL, 0);
    journal_undo(journal, length);
}

/* The Sandy Bridge-EP registers are those of latego.py in Andi Kleen's pmu-tools. */
enum { MSR_BYPASS = 0x39c, BYPASS_OFF = 1 << 0, DIRECT_TO_CORE_OFF = 1 << 1, PCI_VENDOR_INTEL = 0x8086 };

/* The home agent and the two QPI links. Their bus varies with the firmware (0x1F, 0x3F, 0xFF), so all are searched. */
static const struct {
    uint8_t device, offset;
    uint16_t device_id;
} controls[] = {{14, 0x84, 0x3ca0}, {8, 0x80, 0x3c80}, {9, 0x80, 0x3c90}};

void errata_disable_bypass(struct journal *journal, const struct cpu *cpu)
{
    if (cpu->core->quirks & QUIRK_FAST_PATHS)
        journal_change(journal, MSR_BYPASS, 0, BYPASS_OFF);
}

void errata_disable_direct_to_core(struct direct_to_core *state)
{
    state->count = 0;
    for (unsigned bus = 0; bus <= UINT8_MAX; bus++) {
        for (unsigned index = 0; index < COUNT_OF(controls) && state->count < COUNT_OF(state->controls); index++) {
            struct uncore_control control = {{(uint8_t)bus, controls[index].device, 0}, controls[index].offset, 0};
            if (pci_read32(control.function, 0) != ((uint32_t)controls[index].device_id << 16 | PCI_VENDOR_INTEL))
                continue;
            control.before = pci_read32(control.function, control.offset);
            pci_write32(control.function, control.offset, control.before | DIRECT_TO_CORE_OFF);
            state->controls[state->count++] = control;
        }
    }
}

void errata_restore_direct_to_core(struct direct_to_core *state)
{
    while (state->count) {
        const struct uncore_control *control = &state->controls[--state->count];
        pci_write32(control->function, control->offset, control->before);
    }
}
