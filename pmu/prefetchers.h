/* Switches the hardware prefetchers of the calling CPU off, and back to how firmware left them. */
#pragma once

#include "machine/cpu.h"

struct prefetcher_state {
    uint64_t saved[4];
};

/* False if a control faulted or did not keep its value. */
bool prefetchers_disable(const struct cpu *cpu, struct prefetcher_state *state);
void prefetchers_restore(const struct cpu *cpu, const struct prefetcher_state *state);
