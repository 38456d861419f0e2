/* The memory that scenarios take their lines from. It is allocated once and serves every later test and run. */
#pragma once

#include "scenarios/plan.h"

struct lines {
    uintptr_t base;
    uint32_t count, stride;
};

struct pool;

/* What one home offers a scenario. */
struct supply {
    struct pool *targets;
    uintptr_t evictors; /* LARGEST_EVICTION times the caches to be evicted; 0 if the scenario evicts nothing */
    int64_t node;
};

enum { LARGEST_EVICTION = 3 };

/* These two run on the boot CPU, and fail where there is no room. */
bool supply_for(struct supply *supply, const struct machine *machine, const struct plan *plan,
                const struct memory_range *home);
struct pool *reference_pool_for(const struct machine *machine, const struct plan *plan);

/* Other lines than the pool gave before, until it has run through them all. */
struct lines pool_take(struct pool *pool, uint32_t count, uint32_t stride);
