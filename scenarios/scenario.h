/*
 * A scenario, as data: where its lines live, the steps that put them in place, the loop that reaches them, and what is
 * physically true of that access. B is the sampling core; A and C are others. The steps run before every round, since
 * B's access moves the line. What a machine must have follows from the declaration, so none states it.
 */
#pragma once

#include "verdict/measurement.h"

#include <stddef.h>

/* Where A and C stand, seen from B. */
enum relation { RELATION_NONE, RELATION_MODULE, RELATION_PEER, RELATION_OTHER_CA, RELATION_REMOTE };

enum home {
    HOME_LOCAL,
    HOME_REMOTE,
    HOME_LOCAL_PMEM,
    HOME_REMOTE_PMEM,
    HOME_EACH_REGION, /* one test for each */
    HOME_UNCACHED,
    HOME_SMALL_PAGES,
    HOME_DEVICE,
};

/* How many lines there are. */
enum fit {
    FIT_L2,     /* at most a quarter of the L2 sets that they use */
    FIT_HOT,    /* a sixth to a quarter of the nearest cache, read again and again */
    FIT_L1,     /* as FIT_HOT, or behind an L0 few enough to share L1 with what evicts them from L0 */
    FIT_MODULE, /* half of the nearest cache */
    FIT_L3,     /* half of L2 */
    FIT_PAGES,  /* one in each 4 KiB page, fewer than any STLB holds */
};

enum actor { B, A, C, ACTOR_COUNT };

/* Evictions read separate lines that share the targets' sets. */
enum action { NO_ACTION, FLUSH, READ, WRITE, EVICT_L0, EVICT_L1, EVICT_L2, FORGET_PAGES };

struct step {
    enum actor actor;
    enum action action;
};

/* measure/loops.asm has each, for loads, for stores or for both. */
enum loop { LOOP_PLAIN, LOOP_LOCKED, LOOP_BLOCK_DATA, LOOP_BLOCK_ADDRESS, LOOP_RACE_L1, LOOP_RACE_L2 };

enum record_check {
    CHECK_NONE,
    CHECK_IP,
    CHECK_ADDRESS,
    CHECK_TSC,
    CHECK_GPR,
    CHECK_XMM,
    CHECK_LBR,
    CHECK_COUNTERS,
    CHECK_PERIOD,
    CHECK_THRESHOLD,
    CHECK_PMI,
    CHECK_FULL,
};

enum { MAX_STEPS = 8, MAX_DECLARED_OUTCOMES = 2 };

struct scenario {
    const char *name;
    enum record_check check; /* a record.* test has this and nothing else */
    enum operation operation;
    enum relation relation;
    enum home home;
    enum fit fit;
    struct step steps[MAX_STEPS];
    enum loop loop;
    /* The first is the point of the scenario; any other is as true. */
    struct source outcomes[MAX_DECLARED_OUTCOMES];
    /* What the hardware is free to do instead. It counts only where counting events do not rule it out. */
    struct source alternative;
    uint8_t raised_flag;
    bool needs_own_code; /* skip where the core reports this place together with others */
};

static inline bool scenario_evicts(const struct scenario *scenario)
{
    for (size_t i = 0; i < MAX_STEPS; i++)
        if (scenario->steps[i].action >= EVICT_L0 && scenario->steps[i].action <= EVICT_L2)
            return true;
    return false;
}

#define FROM(places) SOURCE(places, SNOOP_ANY)

enum { PLACES_NEAR = PLACE_L0 | PLACE_L1 | PLACE_LFB | PLACE_L2 };

/* In running order. Each list ends with an entry that has no name. */
extern const struct scenario own_cache_scenarios[], other_core_scenarios[], memory_scenarios[], flag_scenarios[],
    store_scenarios[], record_scenarios[];
