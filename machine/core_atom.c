/*
 * The E-cores. Sampling: the constraint tables of Linux's ds.c.
 * Prefetchers: Intel, "Hardware Prefetch Controls for Intel E-Cores", July 2026, section 4.
 */
#include "machine/core_rows.h"

/* clang-format off */

/* An L2 hit is one whether or not a neighbour held the line. */
#define ATOM_WITNESSES \
    RETIRED_FLAGS, \
    LOADS("l1_hit", 0xd1, 0x01, PLACE_L1,                SNOOP_ANY), \
    LOADS("l2_hit", 0xd1, 0x02, PLACE_L2 | PLACE_MODULE, SNOOP_ANY), \
    RESPONSES_B7("rfo.hitm", 0x10003c0002, PLACE_PEER, SNOOP_DIRTY)

/* Before Darkmont, these do not tell a store's request from another; the loop makes no other. */
#define ANY_L2_REQUESTS \
    STORES("l2_request.hit",      0x24, 0x02, PLACE_L2 | PLACE_MODULE, SNOOP_ANY), \
    STORES("l2_request.hit|miss", 0x24, 0x03, PLACES_L2_REQUEST,       SNOOP_ANY)

/* Intel lists the store-forward event for Tremont and for Crestmont, but not for the core between them. */
static const struct witness_event gracemont_witnesses[] = {
    ATOM_WITNESSES,
    ANY_L2_REQUESTS,
    FLAGGED("store_forward~", 0x03, 0x02, OPERATION_LOAD, FLAG_BLOCK_DATA),
    LOADS("l2_miss",  0xd1, 0x10, PLACES_L2_MISS, SNOOP_ANY),
    LOADS("hitm",     0xd1, 0x20, PLACE_PEER,     SNOOP_DIRTY),
    LOADS("dram_hit", 0xd1, 0x80, PLACE_DRAM,     SNOOP_ANY),
    RESPONSES_B7("ocr.l3_hit~",    0x3803c0001, PLACE_L3,   SNOOP_NO_COPY),
    RESPONSES_B7("ocr.no_fwd|fwd", 0xc003c0001, PLACE_PEER, SNOOP_CLEAN),
    RESPONSES_B7("rfo.dram",       0x784000002, PLACE_DRAM, SNOOP_ANY),
};

/* L3_HIT is umask 0x1C, of which 0x10 stands for the snoops that hit. */
#define CRESTMONT_WITNESSES \
    ATOM_WITNESSES, \
    FLAGGED("store_forward", 0x03, 0x02, OPERATION_LOAD, FLAG_BLOCK_DATA), \
    LOADS("l2_miss",          0xd1, 0x80, PLACES_L2_MISS, SNOOP_ANY), \
    LOADS("l3_hit~",          0xd1, 0x0c, PLACE_L3,       SNOOP_NO_COPY), \
    LOADS("snoop_no_fwd|fwd", 0xd4, 0x30, PLACE_PEER,     SNOOP_CLEAN), \
    LOADS("snoop_hitm",       0xd4, 0x08, PLACE_PEER,     SNOOP_DIRTY)

#define WRITE_COMBINING_HITS LOADS("wcb_hit", 0xd1, 0x20, PLACE_LFB, SNOOP_ANY)

#define DARKMONT_L2_REQUESTS \
    STORES("rfo_hit",    0x24, 0x82, PLACE_L2 | PLACE_MODULE, SNOOP_ANY), \
    STORES("demand_rfo", 0x24, 0xc2, PLACES_L2_REQUEST,       SNOOP_ANY)

/* Umask 2 also takes local DRAM after a remote snoop that forwarded nothing. */
#define SERVER_MEMORY_WITNESSES \
    LOADS("local_dram",  0xd3, 0x01, PLACE_DRAM,          SNOOP_ANY), \
    LOADS("remote_dram", 0xd3, 0x02, PLACE_REMOTE_DRAM,   SNOOP_ANY), \
    LOADS("remote_fwd",  0xd3, 0x04, PLACES_REMOTE_CACHE, SNOOP_NOT_DIRTY), \
    LOADS("remote_hitm", 0xd3, 0x08, PLACES_REMOTE_CACHE, SNOOP_DIRTY), \
    RESPONSES_B7("rfo.local_dram~",  0x0784000002, PLACE_DRAM,          SNOOP_ANY), \
    RESPONSES_B7("rfo.remote_hitm~", 0x1030000002, PLACES_REMOTE_CACHE, SNOOP_DIRTY)

#define MEMORY_SIDE_WITNESSES \
    LOADS("local_dram",    0xd3, 0x01, PLACE_DRAM, SNOOP_ANY), \
    LOADS("memside_cache", 0xd3, 0x40, PLACE_MSC,  SNOOP_ANY), \
    RESPONSES_B7("rfo.dram",           0x01fbc000002, PLACE_DRAM, SNOOP_ANY), \
    RESPONSES_B7("rfo.memside_cache~", 0x11f80000002, PLACE_MSC,  SNOOP_ANY)

/* Meteor Lake's, and those of both E-cores of Arrow Lake. */
static const struct witness_event crestmont_witnesses[] = {
    CRESTMONT_WITNESSES, WRITE_COMBINING_HITS, ANY_L2_REQUESTS,
    LOADS("local_dram", 0xd4, 0x02, PLACE_DRAM, SNOOP_ANY),
    RESPONSES_B7("rfo.dram~", 0x784000002, PLACE_DRAM, SNOOP_ANY),
};
static const struct witness_event crestmont_server_witnesses[] = {
    CRESTMONT_WITNESSES, WRITE_COMBINING_HITS, ANY_L2_REQUESTS, SERVER_MEMORY_WITNESSES,
};
static const struct witness_event lunar_lake_witnesses[] = {
    CRESTMONT_WITNESSES, WRITE_COMBINING_HITS, ANY_L2_REQUESTS, MEMORY_SIDE_WITNESSES,
};
static const struct witness_event darkmont_witnesses[] = {
    CRESTMONT_WITNESSES, DARKMONT_L2_REQUESTS, MEMORY_SIDE_WITNESSES,
};
static const struct witness_event darkmont_server_witnesses[] = {
    CRESTMONT_WITNESSES, DARKMONT_L2_REQUESTS, SERVER_MEMORY_WITNESSES,
};

/* From the Nova Lake update posted to linux-perf-users. Only counter 0 can use the first response register. */
#define MODULE_RESPONSES(name, value, places, snoops) OFF_MODULE(name, 0xb7, 0x1, value, places, snoops, REGION_ANY)

static const struct witness_event arctic_wolf_witnesses[] = {
    RETIRED_FLAGS,
    FLAGGED("store_forward", 0x03, 0x02, OPERATION_LOAD, FLAG_BLOCK_DATA),
    LOADS("l1_hit",  0xd1, 0x01, PLACE_L1,                SNOOP_ANY),
    LOADS("l2_hit",  0xd1, 0x08, PLACE_L2 | PLACE_MODULE, SNOOP_ANY),
    LOADS("l2_miss", 0xd1, 0x40, PLACES_L2_MISS,          SNOOP_ANY),
    LOADS("memory",  0xd3, 0x08, PLACES_LOCAL_MEMORY,     SNOOP_ANY),
    MODULE_RESPONSES("omr.l3~",        0xad000400000009, PLACE_L3,              SNOOP_NO_COPY),
    MODULE_RESPONSES("omr.l3|peer~",   0xe5000c00000009, PLACE_L3 | PLACE_PEER, SNOOP_NOT_DIRTY),
    MODULE_RESPONSES("omr.peer~",      0xc5000800000009, PLACE_PEER,            SNOOP_CLEAN),
    MODULE_RESPONSES("omr.peer_hitm~", 0x89000800000009, PLACE_PEER,            SNOOP_DIRTY),
    MODULE_RESPONSES("omr.peer_hitm~", 0x89000800000002, PLACE_PEER,            SNOOP_DIRTY),
    MODULE_RESPONSES("omr.memory~",    0xf5030000000002, PLACES_LOCAL_MEMORY,   SNOOP_ANY),
};

/*
 * Up to Skymont, load latency is confined to counters 0 and 1, but Intel's lists give it no PDist there. From Darkmont
 * on they do, and we keep off those two. So no E-core needs the long period.
 */
#define LIKE_GRACEMONT(load_counters) \
    .sampled = {EVENT(0xd0, 0x05, load_counters), EVENT(0xd0, 0x06, 0x3c)}, \
    .minimum_period = {SHORTEST_PERIOD, SHORTEST_PERIOD}, .quirks = QUIRK_SPLIT_LATENCY

/* MSR 0x1320 has the LLC streamer, and 0x1321 Gracemont's L2 next-line prefetcher. */
#define ATOM_PREFETCHERS(known, probed) .prefetchers = {{MSR_PREFETCH_CONTROL, known, probed}, {0x1320, 0, BIT(43)}}
#define LIKE_CRESTMONT(format) LIKE_GRACEMONT(0x3), .usual_record_format = (format), ATOM_PREFETCHERS(0x1ff, 0)
#define LIKE_DARKMONT          LIKE_GRACEMONT(0xfc), .usual_record_format = RECORD_FORMAT_ARCHITECTURAL

const struct core gracemont = {"grt", "Gracemont", "grt", 0x20000001, LIKE_GRACEMONT(0x3), .usual_record_format = 4,
                               .prefetchers = {{MSR_PREFETCH_CONTROL, 0x2d, 0}, {0x1321, 0, BIT(40)}},
                               WITNESSES(gracemont_witnesses)};

const struct core crestmont          = {"cmt", "Crestmont", "cmt", 0x20000002, LIKE_CRESTMONT(5),
                                        WITNESSES(crestmont_witnesses)};
const struct core crestmont_server   = {"cmt", "Crestmont", "cmt", 0x20000002, LIKE_CRESTMONT(5),
                                        WITNESSES(crestmont_server_witnesses)};
const struct core skymont_arrow_lake = {"skt", "Skymont",   "cmt", 0x20000003, LIKE_CRESTMONT(6),
                                        WITNESSES(crestmont_witnesses)};
const struct core skymont_lunar_lake = {"skt", "Skymont",   "cmt", 0x20000003, LIKE_CRESTMONT(6),
                                        WITNESSES(lunar_lake_witnesses)};

const struct core darkmont = {"dkt", "Darkmont", "cmt", 0x20000004, LIKE_DARKMONT, ATOM_PREFETCHERS(0x1ff, BIT(12)),
                              WITNESSES(darkmont_witnesses)};
const struct core darkmont_server = {"dkt", "Darkmont", "cmt", 0x20000004, LIKE_DARKMONT,
                                     ATOM_PREFETCHERS(0x1ff, BIT(12)), WITNESSES(darkmont_server_witnesses)};
const struct core arctic_wolf = {"arw", "Arctic Wolf", "arw", 0x20000005, LIKE_DARKMONT, ATOM_PREFETCHERS(0, 0x11ff),
                                 WITNESSES(arctic_wolf_witnesses)};
/* clang-format on */
