// The local APICs. QEMU's know only xAPIC, so the model puts x2APIC in front of them.
#pragma once

#include "qemu/model/cpu.h"

void apics_init(void);
void apic_raise_pmi(struct cpu *cpu);
bool apic_owns_msr(uint32_t number);
enum msr_result apic_access_msr(struct cpu *cpu, struct msr_access *access);
// Stops the model if that is the xAPIC's page and x2APIC is on.
void apic_check_device_access(uint64_t physical);
