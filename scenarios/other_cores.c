/*
 * Loads of lines that another core has touched. Each round opens with a flush, so that A is the only holder and a clean
 * line is truly clean. The memory is on B's node: before off-module response, only such lines have remote-cache codes.
 */
#include "scenarios/scenario.h"

const struct scenario other_core_scenarios[] = {
    /*
     * A reads the lines, reads them again from L2 so that they do not look dead, and evicts them. An inclusive L3 still
     * marks A as a holder and snoops it in vain; a snoop filter was told of the eviction and sends no snoop.
     */
    {.name = "load.l3.stale",
     .relation = RELATION_PEER,
     .fit = FIT_L3,
     .steps = {{B, FLUSH}, {A, READ}, {A, EVICT_L1}, {A, READ}, {A, EVICT_L2}},
     .outcomes = {SOURCE(PLACE_L3, SNOOP_NO_COPY)}},

    /* Two holders imply a clean line, so L3 can answer, with or without a snoop; or one of them forwards it. */
    {.name = "load.l3.shared",
     .relation = RELATION_PEER,
     .steps = {{B, FLUSH}, {A, READ}, {C, READ}},
     .outcomes = {SOURCE(PLACE_L3, SNOOP_NONE | SNOOP_CLEAN), SOURCE(PLACE_PEER, SNOOP_CLEAN)}},

    /* A shares B's L2 and has the lines in its first level. L2 has them too, and need not ask A for a clean one. */
    {.name = "load.module.clean",
     .relation = RELATION_MODULE,
     .fit = FIT_MODULE,
     .steps = {{B, FLUSH}, {A, READ}},
     .outcomes = {SOURCE(PLACE_MODULE, SNOOP_CLEAN)},
     .alternative = FROM(PLACE_L2)},

    /* The only current copy is in A's first level, of which the lines fill at most half. */
    {.name = "load.module.dirty",
     .relation = RELATION_MODULE,
     .fit = FIT_MODULE,
     .steps = {{B, FLUSH}, {A, WRITE}},
     .outcomes = {SOURCE(PLACE_MODULE, SNOOP_DIRTY)}},

    /* A alone has read the lines, so it holds them exclusively and might have changed them: it must be snooped. */
    {.name = "load.peer.clean",
     .relation = RELATION_PEER,
     .steps = {{B, FLUSH}, {A, READ}},
     .outcomes = {SOURCE(PLACE_PEER, SNOOP_CLEAN)}},

    /* The only current copy is in A's L2, or nearer to A. */
    {.name = "load.peer.dirty",
     .relation = RELATION_PEER,
     .steps = {{B, FLUSH}, {A, WRITE}},
     .outcomes = {SOURCE(PLACE_PEER, SNOOP_DIRTY)}},

    /* A, under another L3 of this socket, writes the lines and evicts them there. Memory is stale and cannot answer. */
    {.name = "load.other-ca.l3",
     .relation = RELATION_OTHER_CA,
     .fit = FIT_L3,
     .steps = {{B, FLUSH}, {A, WRITE}, {A, EVICT_L1}, {A, READ}, {A, EVICT_L2}},
     .outcomes = {FROM(PLACE_OTHER_L3)}},

    /* As load.peer.clean, from under another L3. Memory is as current as A, and its home agent may answer instead. */
    {.name = "load.other-ca.clean",
     .relation = RELATION_OTHER_CA,
     .steps = {{B, FLUSH}, {A, READ}},
     .outcomes = {SOURCE(PLACE_OTHER_PEER, SNOOP_CLEAN)},
     .alternative = SOURCE(PLACE_DRAM, SNOOP_NOT_DIRTY)},

    /* As load.peer.dirty, from under another L3. */
    {.name = "load.other-ca.dirty",
     .relation = RELATION_OTHER_CA,
     .steps = {{B, FLUSH}, {A, WRITE}},
     .outcomes = {SOURCE(PLACE_OTHER_PEER, SNOOP_DIRTY)}},

    /* As load.other-ca.l3, with A in another socket. */
    {.name = "load.remote.l3",
     .relation = RELATION_REMOTE,
     .fit = FIT_L3,
     .steps = {{B, FLUSH}, {A, WRITE}, {A, EVICT_L1}, {A, READ}, {A, EVICT_L2}},
     .outcomes = {SOURCE(PLACE_REMOTE_L3, SNOOP_DIRTY)}},

    /* A holds the lines exclusively, never shared, for a directory skips the snoop of a shared line. */
    {.name = "load.remote.clean",
     .relation = RELATION_REMOTE,
     .steps = {{B, FLUSH}, {A, READ}},
     .outcomes = {SOURCE(PLACE_REMOTE_PEER, SNOOP_CLEAN)},
     .alternative = SOURCE(PLACE_DRAM, SNOOP_NOT_DIRTY)},

    /* The only current copy is in a core of another socket. */
    {.name = "load.remote.dirty",
     .relation = RELATION_REMOTE,
     .steps = {{B, FLUSH}, {A, WRITE}},
     .outcomes = {SOURCE(PLACE_REMOTE_PEER, SNOOP_DIRTY)}},
    {0},
};
