/* Carries out a scenario's steps, each on the core that it names. B leads; A and C spin until it hands them one. */
#pragma once

#include "measure/lines.h"

/* The knobs that are swept until the counting events confirm a placement. */
struct effort {
    uint32_t eviction_halves; /* an L2 eviction reads this many halves of L2's size */
    bool every_set;           /* and not only the targets' sets */
    uint32_t delay;           /* see struct walk */
};

struct placement {
    struct lines lines;
    uintptr_t evictors;
    struct layout layout;
    struct effort effort;
};

/* All of these run on B. Each returns NO_CPU, or the CPU that failed to answer. */

/* Sets A and C spinning, with their prefetchers off. `prefetchers_off` is cleared if one could not manage that. */
uint32_t helpers_start(const struct machine *machine, const struct plan *plan, bool *prefetchers_off);
uint32_t helpers_dismiss(void);

uint32_t take_step(struct step step, const struct placement *placement);
