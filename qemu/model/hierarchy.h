// The caches of the whole machine. A core has a first level (L1, and on some an L0 before it). The cores of a module
// share an L2, which includes their first levels. The modules under one caching agent share its L3, if it has one.
#pragma once

#include "qemu/model/cache.h"
#include "qemu/model/clock.h"
#include "qemu/model/machine.h"
#include "qemu/model/prefetchers.h"

struct agent {
    struct cache l3;
    bool inclusive;
    uint64_t directory_bit;
    unsigned socket;
};

struct module {
    struct cache l2;
    const struct kind *kind;
    struct agent *agent;
    struct core *cores[MODULE_CORE_LIMIT];
    unsigned core_count, node;
    uint64_t directory_bit;
    uint32_t last_filled;
};

struct core {
    struct cache nearest; // L0 if there is one, otherwise L1
    struct cache behind;  // L1 behind an L0
    enum place nearest_place;
    const unsigned *latencies;
    struct module *module;
    uint8_t module_bit;
    struct prefetchers prefetchers;
};

// Where a request found its line.
struct outcome {
    uint8_t place, region;
    uint16_t latency;
};

enum intent { INTENT_READ, INTENT_OWN };

// Builds the caches, and gives each CPU's core.
void hierarchy_init(struct core **cores);

// The cycles until a line arrives; zero if it has.
static inline uint32_t way_wait(const struct way *way)
{
    enum { LONGEST_WAIT = 4096 };
    uint32_t wait = way->ready_at - (uint32_t)clock_now;
    return wait < LONGEST_WAIT ? wait : 0;
}

// Finishes core_request() for anything but a plain hit. `way` is the line in the nearest cache, or NULL.
struct outcome core_request_slowly(struct core *core, uint32_t line, enum intent intent, struct way *way);

// Brings the line into the nearest cache, where a request to own it leaves it modified.
static inline struct outcome core_request(struct core *core, uint32_t line, enum intent intent)
{
    struct way *way = cache_use(&core->nearest, line);
    if (way && !way_wait(way) && (intent == INTENT_READ || (way->state & WAY_DIRTY)))
        return (struct outcome){(uint8_t)core->nearest_place, 0, (uint16_t)core->latencies[core->nearest_place]};
    return core_request_slowly(core, line, intent, way);
}

// Starts the line on its way to L2, unless it is there.
void core_prefetch_to_l2(struct core *core, uint32_t line, enum way_state mark);
// CLDEMOTE
void core_demote(struct core *core, uint32_t line);
// The core gives up its first level, and its L2 if it has that to itself.
void core_sleep_deeply(struct core *core);

// For the uncore: takes a line out of a module, or only the right to write it.
void module_invalidate(struct module *module, uint32_t line, struct way *way);
void module_share(struct module *module, uint32_t line, struct way *way);
