/* Workarounds that take more than a bit in a register. Each does nothing on a core without its quirk. */
#pragma once

#include "arch/x86/pci.h"
#include "machine/cpu.h"
#include "pmu/journal.h"

/* Nehalem and Westmere (AAK100, AAP53, BD53). Call it with everything stopped, before programming counters. */
void errata_cleanse_counters(struct journal *journal, const struct cpu *cpu);

/* Sandy Bridge-EP misreports sources from L3 outwards until a bypass is off in every core... */
void errata_disable_bypass(struct journal *journal, const struct cpu *cpu);

/* ...and so are the uncore's direct-to-core replies. One CPU does that for the machine. */
struct direct_to_core {
    struct uncore_control {
        struct pci_function function;
        uint8_t offset;
        uint32_t before;
    } controls[12]; /* three in each of up to four sockets */
    unsigned count; /* those that firmware left visible */
};

void errata_disable_direct_to_core(struct direct_to_core *state);
void errata_restore_direct_to_core(struct direct_to_core *state);
