/* Loads from the sampling core's own caches, and from lines on their way there. */
#include "scenarios/scenario.h"

const struct scenario own_cache_scenarios[] = {
    /* 8 KiB, just read, in a 48 KiB cache: nothing but a record write can displace them. */
    {.name = "load.l0", .fit = FIT_HOT, .steps = {{B, READ}}, .outcomes = {FROM(PLACE_L0)}},

    /*
     * Without an L0, as above. With one, other lines push the targets out of it; both together fill only two thirds of
     * L1. A cyclic sweep would not do, since adaptive replacement keeps part of one in L0.
     */
    {.name = "load.l1", .fit = FIT_L1, .steps = {{B, READ}, {B, EVICT_L0}}, .outcomes = {FROM(PLACE_L1)}},

    /* The last round read the targets. Three times the inner caches' size pushes them out, and all of it fits in L2. */
    {.name = "load.l2", .steps = {{B, EVICT_L1}}, .outcomes = {SOURCE(PLACE_L2, SNOOP_NO_COPY)}},

    /*
     * Other lines push the targets out of L2. Where L3 holds only L2's victims it may drop those that look dead, so the
     * targets are never flushed, and each round's load shows their reuse. No other core has held them.
     */
    {.name = "load.l3", .fit = FIT_L3, .steps = {{B, EVICT_L2}}, .outcomes = {SOURCE(PLACE_L3, SNOOP_NO_COPY)}},

    /* PREFETCHT0 starts the miss of a flushed line, and the load follows long before memory can answer. */
    {.name = "load.lfb", .steps = {{B, FLUSH}}, .loop = LOOP_RACE_L1, .outcomes = {FROM(PLACE_LFB)}},

    /* The same with PREFETCHT1, whose miss waits in front of L2 and takes no fill buffer. */
    {.name = "load.l2-mhb",
     .steps = {{B, FLUSH}},
     .loop = LOOP_RACE_L2,
     .outcomes = {FROM(PLACE_L2_MHB)},
     .needs_own_code = true},

    /* The same race, on cores that report it as the load having promoted the prefetch. */
    {.name = "load.l2.prefetched",
     .steps = {{B, FLUSH}},
     .loop = LOOP_RACE_L2,
     .outcomes = {FROM(PLACE_L2_PREFETCH)},
     .needs_own_code = true},
    {0},
};
