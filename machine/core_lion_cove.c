/* The P-cores that have an L0. Sampling: the constraint tables of Linux's ds.c. Prefetchers: Intel's PerfSpect. */
#include "machine/core_rows.h"

/* clang-format off */

/* The L0 event also counts every software prefetch and locked load. */
#define LION_COVE_WITNESSES \
    RETIRED_FLAGS, \
    FLAGGED("store_forward", 0x03, 0x82, OPERATION_LOAD, FLAG_BLOCK_DATA), \
    FLAGGED("store_early",   0x03, 0xa1, OPERATION_LOAD, FLAG_BLOCK_ADDRESS), \
    STORES("rfo_hit",      0x24, 0x42, PLACE_L2 | PLACE_MODULE, SNOOP_ANY), \
    STORES("rfo_hit|miss", 0x24, 0x62, PLACES_L2_REQUEST,       SNOOP_ANY)

/* No retired-load event counts the L3 hits without those that another core served. */
static const struct witness_event lion_cove_witnesses[] = {
    LION_COVE_WITNESSES,
    LOADS("l1_hit_l0",      0xd1, 0x0001, PLACE_L0,        SNOOP_ANY),
    LOADS("l1_hit_l1",      0xd1, 0x0100, PLACE_L1,        SNOOP_ANY),
    LOADS("fb_hit",         0xd1, 0x0040, PLACE_LFB,       SNOOP_ANY),
    LOADS("l2_hit",         0xd1, 0x0002, PLACE_L2,        SNOOP_ANY),
    LOADS("l2_miss",        0xd1, 0x0010, PLACES_L2_MISS,  SNOOP_ANY),
    LOADS("xsnp_fwd",       0xd2, 0x0010, PLACE_PEER,      SNOOP_CLEAN),
    LOADS("xsnp_hitm",      0xd2, 0x0004, PLACE_PEER,      SNOOP_DIRTY),
    LOADS("memside_cache",  0xd3, 0x0100, PLACE_MSC,       SNOOP_ANY),
    LOADS("uc",             0xd4, 0x0004, PLACES_UNCACHED, SNOOP_ANY),
    STORES("memside_cache", 0x44, 0x0400, PLACE_MSC,       SNOOP_ANY),
    RESPONSES_2A("ocr.l3_hit~", 0x1e001e00001, PLACE_L3,   SNOOP_NO_COPY),
    RESPONSES_2A("ocr.dram",    0x1e780000001, PLACE_DRAM, SNOOP_ANY),
    RESPONSES_2A("rfo.dram~",   0x1e780000002, PLACE_DRAM, SNOOP_ANY),
    RESPONSES_2A("rfo.hitm",    0x40001e00002, PLACE_PEER, SNOOP_DIRTY),
};

/* Retired loads and stores, by their off-module response. */
#define LOAD_RESPONSES(name, value, places, snoops)  OFF_MODULE(name, 0xd6, 0xf, value, places, snoops, REGION_ANY)
#define STORE_RESPONSES(name, value, places, snoops) OFF_MODULE(name, 0x4f, 0xf, value, places, snoops, REGION_ANY)
#define REGION_WITNESSES(n) \
    OFF_MODULE("omr.region" #n, 0xd6, 0xf, 0xf5000000000001 | BIT(40 + (n)), \
               PLACE_DRAM | PLACE_PMEM, SNOOP_ANY, 1 << (n)), \
    OFF_MODULE("omr.remote_region" #n "~", 0xd6, 0xf, 0xf6000000000001 | BIT(40 + (n)), \
               PLACES_REMOTE_MEMORY, SNOOP_ANY, 1 << (n))

static const struct witness_event panther_cove_witnesses[] = {
    LION_COVE_WITNESSES,
    LOADS("l1_hit_l0",        0xd1, 0x0002, PLACE_L0,        SNOOP_ANY),
    LOADS("l1_hit_l1",        0xd1, 0x0004, PLACE_L1,        SNOOP_ANY),
    LOADS("fb_hit",           0xd1, 0x0008, PLACE_LFB,       SNOOP_ANY),
    LOADS("l2_hit|xsnp_miss", 0xd1, 0x00a0, PLACE_L2,        SNOOP_ANY),
    LOADS("l2_xsnp_hit_fwd",  0xd1, 0x0200, PLACE_MODULE,    SNOOP_HIT),
    LOADS("l2_miss",          0xd1, 0x8000, PLACES_L2_MISS,  SNOOP_ANY),
    LOADS("uc",               0xd4, 0x0002, PLACES_UNCACHED, SNOOP_ANY),
    LOAD_RESPONSES("omr.l3~",            0xad000400000001, PLACE_L3,                SNOOP_NO_COPY),
    LOAD_RESPONSES("omr.l3|peer~",       0xe5000c00000001, PLACE_L3 | PLACE_PEER,   SNOOP_NOT_DIRTY),
    LOAD_RESPONSES("omr.peer~",          0xc5000800000001, PLACE_PEER,              SNOOP_CLEAN),
    LOAD_RESPONSES("omr.peer_hitm",      0x89000800000001, PLACE_PEER,              SNOOP_DIRTY),
    LOAD_RESPONSES("omr.other_l3~",      0xfd002000000001, PLACE_OTHER_L3,          SNOOP_ANY),
    LOAD_RESPONSES("omr.other~",         0xf5004000000001, PLACE_OTHER_PEER,        SNOOP_CLEAN),
    LOAD_RESPONSES("omr.other_hitm~",    0xf9004000000001, PLACE_OTHER_PEER,        SNOOP_DIRTY),
    LOAD_RESPONSES("omr.remote_l3_m~",   0xfa002000000001, PLACE_REMOTE_L3,         SNOOP_DIRTY),
    LOAD_RESPONSES("omr.remote~",        0xf6004000000001, PLACE_REMOTE_PEER,       SNOOP_CLEAN),
    LOAD_RESPONSES("omr.remote_hitm~",   0xfa004000000001, PLACE_REMOTE_PEER,       SNOOP_DIRTY),
    LOAD_RESPONSES("omr.memory~",        0xf5ff0000000001, PLACE_DRAM | PLACE_PMEM, SNOOP_ANY),
    LOAD_RESPONSES("omr.remote_memory~", 0xf6ff0000000001, PLACES_REMOTE_MEMORY,    SNOOP_ANY),
    REGION_WITNESSES(0), REGION_WITNESSES(1), REGION_WITNESSES(2), REGION_WITNESSES(3),
    REGION_WITNESSES(4), REGION_WITNESSES(5), REGION_WITNESSES(6), REGION_WITNESSES(7),
    STORE_RESPONSES("omr.peer_hitm",    0x89000800000002, PLACE_PEER,              SNOOP_DIRTY),
    STORE_RESPONSES("omr.remote_hitm~", 0xfa004000000002, PLACE_REMOTE_PEER,       SNOOP_DIRTY),
    STORE_RESPONSES("omr.memory~",      0xf5ff0000000002, PLACE_DRAM | PLACE_PMEM, SNOOP_ANY),
};

/* CPUID lists the L0 as the first level. That Panther and Coyote Cove have Lion Cove's L1 behind it is unconfirmed. */
#define LIKE_LION_COVE(load_counters) \
    .sampled = {EVENT(0xcd, 0x01, load_counters), EVENT(0xcd, 0x02, 0x3)}, \
    .minimum_period = {SHORTEST_PERIOD, PDIST_PERIOD}, .quirks = QUIRK_SPLIT_LATENCY, .unlisted_l1_size = 192 * KIB

const struct core lion_cove = {"lnc", "Lion Cove", "lnc", 0x40000003, LIKE_LION_COVE(0x3fc),
                               .usual_record_format = RECORD_FORMAT_COUNTERS,
                               .prefetchers = {{MSR_PREFETCH_CONTROL, 0xf, 0xf0}}, WITNESSES(lion_cove_witnesses)};
const struct core cougar_cove = {"cgc", "Cougar Cove", "lnc", 0x40000004, LIKE_LION_COVE(0x3fc),
                                 .usual_record_format = RECORD_FORMAT_ARCHITECTURAL,
                                 .prefetchers = {{MSR_PREFETCH_CONTROL, 0xf, 0xf0}}, WITNESSES(lion_cove_witnesses)};
const struct core panther_cove = {"pnc", "Panther Cove", "pnc", 0x40000005, LIKE_LION_COVE(0xfc),
                                  .usual_record_format = RECORD_FORMAT_ARCHITECTURAL,
                                  .prefetchers = {{MSR_PREFETCH_CONTROL, 0x2f, 0x10d0}},
                                  WITNESSES(panther_cove_witnesses)};
const struct core coyote_cove = {"cyc", "Coyote Cove", "pnc", 0x40000005, LIKE_LION_COVE(0xfc),
                                 .usual_record_format = RECORD_FORMAT_ARCHITECTURAL,
                                 .prefetchers = {{MSR_PREFETCH_CONTROL, 0, 0x10ff}}, WITNESSES(panther_cove_witnesses)};
/* clang-format on */
