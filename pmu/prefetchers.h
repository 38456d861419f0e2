/* Switches the hardware prefetchers of the calling CPU off, and back to how firmware left them. */
#pragma once

#include "machine/cpu.h"

struct prefetcher_state {
    uint64_t changed[MAX_PREFETCHER_CONTROLS];
};

/* False if a documented control faulted or did not keep its value. */
bool prefetchers_disable(const struct cpu *cpu, struct prefetcher_state *state);

/* Clears only the bits that this state set, so CPUs that share a control may restore in any order. */
void prefetchers_restore(const struct cpu *cpu, const struct prefetcher_state *state);
