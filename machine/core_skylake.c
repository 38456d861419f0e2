/* Skylake to Redwood Cove. Sampling: the constraint tables of Linux's ds.c. Prefetchers: Intel's PerfSpect. */
#include "machine/core_rows.h"

/* clang-format off */
#define SKYLAKE_WITNESSES \
    RETIRED_OWN_CACHES, \
    RETIRED_FLAGS, \
    L2_OWNERSHIP_REQUESTS, \
    LOADS("l2_miss", 0xd1, 0x10, PLACES_L2_MISS,  SNOOP_ANY), \
    LOADS("uc",      0xd4, 0x04, PLACES_UNCACHED, SNOOP_ANY)

/* Where a core forwards clean lines, umask 4 counts them with the modified ones, as the data source does. */
#define FORWARDING_PEERS LOADS("xsnp_no_fwd|fwd", 0xd2, 0x06, PLACE_PEER, SNOOP_HIT)

/* Granite Rapids lists the two events of persistent memory for CXL. */
#define SERVER_MEMORY_WITNESSES \
    LOADS("local_dram",  0xd3, 0x01, PLACE_DRAM,          SNOOP_ANY), \
    LOADS("remote_dram", 0xd3, 0x02, PLACE_REMOTE_DRAM,   SNOOP_ANY), \
    LOADS("remote_hitm", 0xd3, 0x04, PLACES_REMOTE_CACHE, SNOOP_DIRTY), \
    LOADS("remote_fwd",  0xd3, 0x08, PLACES_REMOTE_CACHE, SNOOP_NOT_DIRTY), \
    LOADS("local_pmm",   0xd1, 0x80, PLACE_PMEM,          SNOOP_ANY), \
    LOADS("remote_pmm",  0xd3, 0x10, PLACE_REMOTE_PMEM,   SNOOP_ANY)

#define SKYLAKE_OWNERSHIP \
    RESPONSES_B7("rfo.hitm",        0x10003c0002, PLACE_PEER, SNOOP_DIRTY), \
    RESPONSES_B7("rfo.local_dram~", 0x0784000002, PLACE_DRAM, SNOOP_ANY)

static const struct witness_event skylake_witnesses[] = {
    SKYLAKE_WITNESSES,
    SKYLAKE_OWNERSHIP,
    LOADS("xsnp_hit",  0xd2, 0x02, PLACE_PEER, SNOOP_CLEAN),
    LOADS("xsnp_hitm", 0xd2, 0x04, PLACE_PEER, SNOOP_DIRTY),
    RESPONSES_B7("ocr.local_dram", 0x3fc4000001, PLACE_DRAM, SNOOP_ANY),
    RESPONSES_B7("ocr.l4_hit",     0x3fc0400001, PLACE_L4,   SNOOP_ANY),
    RESPONSES_B7("rfo.l4_hit",     0x3fc0400002, PLACE_L4,   SNOOP_ANY),
};

static const struct witness_event ice_lake_witnesses[] = {
    SKYLAKE_WITNESSES,
    SKYLAKE_OWNERSHIP,
    FORWARDING_PEERS,
    LOADS("l3_miss", 0xd1, 0x20, PLACES_L3_MISS, SNOOP_ANY),
};

/* Also those of Ice Lake servers. */
static const struct witness_event skylake_server_witnesses[] = {
    SKYLAKE_WITNESSES,
    SKYLAKE_OWNERSHIP,
    FORWARDING_PEERS,
    SERVER_MEMORY_WITNESSES,
    RESPONSES_B7("rfo.remote_hitm", 0x103fc00002, PLACES_REMOTE_CACHE, SNOOP_DIRTY),
};

/* No event counts the loads that wait for a store's address. */
#define GOLDEN_COVE_WITNESSES \
    SKYLAKE_WITNESSES, \
    FORWARDING_PEERS, \
    FLAGGED("store_forward", 0x03, 0x82, OPERATION_LOAD, FLAG_BLOCK_DATA), \
    RESPONSES_2A("rfo.hitm", 0x10003c0002, PLACE_PEER, SNOOP_DIRTY)

static const struct witness_event golden_cove_witnesses[] = {
    GOLDEN_COVE_WITNESSES,
    LOADS("local_dram", 0xd3, 0x01, PLACE_DRAM, SNOOP_ANY),
    RESPONSES_2A("rfo.dram~", 0x784000002, PLACE_DRAM, SNOOP_ANY),
};

static const struct witness_event golden_cove_server_witnesses[] = {
    GOLDEN_COVE_WITNESSES,
    SERVER_MEMORY_WITNESSES,
    RESPONSES_2A("rfo.local|snc_dram", 0x070c000002, PLACE_DRAM,          SNOOP_ANY),
    RESPONSES_2A("rfo.remote_hitm~",   0x1030000002, PLACES_REMOTE_CACHE, SNOOP_DIRTY),
};

#define LIKE_SKYLAKE \
    .sampled = {EVENT(0xcd, 0x01, 0xf), EVENT(0xd0, 0x82, 0xf)}, .minimum_period = {SHORTEST_PERIOD, SHORTEST_PERIOD}, \
    .usual_record_format = 3, .prefetchers = {{MSR_PREFETCH_CONTROL, 0xf, 0}}, \
    .quirks = QUIRK_LOAD_LATENCY_ENABLE | QUIRK_TSX_COUNTER

const struct core skylake        = {"skl", "Skylake", "skl", LIKE_SKYLAKE, WITNESSES(skylake_witnesses)};
const struct core skylake_server = {"skl", "Skylake", "skx", LIKE_SKYLAKE, WITNESSES(skylake_server_witnesses)};

#define LIKE_ICE_LAKE \
    .sampled = {EVENT(0xcd, 0x01, 0xff), EVENT(0xd0, 0x82, 0xf)}, .usual_record_format = 4, \
    .minimum_period = {SHORTEST_PERIOD, SHORTEST_PERIOD}, .prefetchers = {{MSR_PREFETCH_CONTROL, 0xf, 0}}

const struct core ice_lake        = {"icl", "Sunny Cove", "icl", LIKE_ICE_LAKE, WITNESSES(ice_lake_witnesses)};
const struct core ice_lake_server = {"icl", "Sunny Cove", "icx", LIKE_ICE_LAKE, WITNESSES(skylake_server_witnesses)};

#define LIKE_GOLDEN_COVE \
    .sampled = {EVENT(0xcd, 0x01, 0xfe), EVENT(0xcd, 0x02, 0x1)}, .minimum_period = {SHORTEST_PERIOD, PDIST_PERIOD}, \
    .quirks = QUIRK_SPLIT_LATENCY
#define AUXILIARY_EVENT .auxiliary = EVENT(0x03, 0x82, 0xf)

/* Bits 7:4: next page, AMP, LLC page, array of pointers. MSR 0x6D: the homeless and LLC prefetchers. */
#define CLIENT_PREFETCHERS .prefetchers = {{MSR_PREFETCH_CONTROL, 0x0f, 0xf0}}
#define SERVER_PREFETCHERS .prefetchers = {{MSR_PREFETCH_CONTROL, 0x2f, 0xd0}, {0x6d, 0, BIT(14) | BIT(42)}}

const struct core golden_cove = {"glc", "Golden Cove", "glc", 0x40000001, LIKE_GOLDEN_COVE, AUXILIARY_EVENT,
                                 .usual_record_format = 4, CLIENT_PREFETCHERS, WITNESSES(golden_cove_witnesses)};
const struct core golden_cove_server = {"glc", "Golden Cove", "spr", 0x40000001, LIKE_GOLDEN_COVE, AUXILIARY_EVENT,
                                        .usual_record_format = 4, SERVER_PREFETCHERS,
                                        WITNESSES(golden_cove_server_witnesses)};
const struct core redwood_cove = {"rwc", "Redwood Cove", "rwc", 0x40000002, LIKE_GOLDEN_COVE,
                                  .usual_record_format = 5, CLIENT_PREFETCHERS, WITNESSES(golden_cove_witnesses)};
const struct core redwood_cove_server = {"rwc", "Redwood Cove", "gnr", 0x40000002, LIKE_GOLDEN_COVE,
                                         .usual_record_format = 5, SERVER_PREFETCHERS,
                                         WITNESSES(golden_cove_server_witnesses)};
/* clang-format on */
