#include "arch/x86/pmi.h"

#include "arch/x86/apic.h"
#include "arch/x86/processor.h"

void pmi_arm(void)
{
    apic_set_pmi_masked(false);
    processor_current()->pmi_armed = true;
}

void pmi_disarm(void)
{
    processor_current()->pmi_armed = false;
    apic_set_pmi_masked(true);
}

uint64_t pmi_count(void)
{
    return processor_current()->pmi_count;
}

void pmi_note_nmi(void)
{
    struct processor *processor = processor_current();
    if (processor->pmi_armed && apic_pmi_is_masked()) {
        processor->pmi_armed = false;
        processor->pmi_count++;
    }
}
