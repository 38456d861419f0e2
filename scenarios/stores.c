/*
 * Stores, placed as the loads of the same name. There is one to a line, fenced so that the next cannot fetch ownership
 * ahead of time. A store that missed may still be reported from the fill buffer in which its own request waits.
 */
#include "scenarios/scenario.h"

const struct scenario store_scenarios[] = {
    /* The lines are modified in the nearest cache already. No source says which level a store names where L0 exists. */
    {.name = "store.l1",
     .operation = OPERATION_STORE,
     .fit = FIT_HOT,
     .steps = {{B, WRITE}},
     .outcomes = {FROM(PLACE_L0 | PLACE_L1)}},

    /* The last round wrote the lines, and other lines have pushed them out to L2. */
    {.name = "store.l2",
     .operation = OPERATION_STORE,
     .steps = {{B, EVICT_L1}},
     .outcomes = {SOURCE(PLACE_L2, SNOOP_NO_COPY), FROM(PLACE_LFB)}},

    /* Ownership of a flushed line can come only from memory. */
    {.name = "store.dram",
     .operation = OPERATION_STORE,
     .steps = {{B, FLUSH}},
     .outcomes = {SOURCE(PLACE_DRAM, SNOOP_NOT_DIRTY), FROM(PLACE_LFB)},
     .alternative = FROM(PLACE_L4 | PLACE_MSC)},

    /* A owns the lines and must give them up. */
    {.name = "store.peer.dirty",
     .operation = OPERATION_STORE,
     .relation = RELATION_PEER,
     .steps = {{B, FLUSH}, {A, WRITE}},
     .outcomes = {SOURCE(PLACE_PEER, SNOOP_DIRTY), FROM(PLACE_LFB)}},

    /* The same from another socket. */
    {.name = "store.remote.dirty",
     .operation = OPERATION_STORE,
     .relation = RELATION_REMOTE,
     .steps = {{B, FLUSH}, {A, WRITE}},
     .outcomes = {SOURCE(PLACE_REMOTE_PEER, SNOOP_DIRTY), FROM(PLACE_LFB)}},

    /* RAM mapped uncacheable; never a device. */
    {.name = "store.uc", .operation = OPERATION_STORE, .home = HOME_UNCACHED, .outcomes = {FROM(PLACE_UC)}},

    /* The writing half of load.locked's instruction. */
    {.name = "store.locked",
     .operation = OPERATION_STORE,
     .fit = FIT_HOT,
     .steps = {{B, WRITE}},
     .loop = LOOP_LOCKED,
     .outcomes = {FROM(PLACES_NEAR)},
     .raised_flag = FLAG_LOCKED},

    /* One store to each page that INVLPG has just dropped. */
    {.name = "store.stlb-miss",
     .operation = OPERATION_STORE,
     .home = HOME_SMALL_PAGES,
     .fit = FIT_PAGES,
     .steps = {{B, FORGET_PAGES}},
     .outcomes = {FROM(PLACES_NEAR)},
     .raised_flag = FLAG_STLB_MISS},
    {0},
};
