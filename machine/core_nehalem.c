/* Nehalem to Broadwell. Sampling: Intel SDM vol. 3B (June 2016), 18.8.1, 18.9.4 and 18.11.3. */
#include "machine/core_rows.h"

/* clang-format off */

/* Intel lists the offcore event for counter 2 alone. A snoop that finds no copy counts as a hit in another core. */
#define NEHALEM_RESPONSES(name, value, places, snoops) RESPONSES(name, 0xb7, 0x4, value, places, snoops)
#define NEHALEM_WITNESSES \
    LOADS("l1d_hit",          0xcb, 0x01, PLACE_L1,  SNOOP_ANY), \
    LOADS("hit_lfb",          0xcb, 0x40, PLACE_LFB, SNOOP_ANY), \
    LOADS("l2_hit",           0xcb, 0x02, PLACE_L2,  SNOOP_ANY), \
    LOADS("llc_unshared_hit", 0xcb, 0x04, PLACE_L3,  SNOOP_NONE), \
    NEHALEM_RESPONSES("ocr.other_core_hit",  0x0201, PLACE_L3 | PLACE_PEER, SNOOP_MISS | SNOOP_CLEAN), \
    NEHALEM_RESPONSES("ocr.other_core_hitm", 0x0401, PLACE_PEER,            SNOOP_DIRTY), \
    NEHALEM_RESPONSES("ocr.remote_hitm",     0x0801, PLACES_REMOTE_CACHE,   SNOOP_DIRTY), \
    NEHALEM_RESPONSES("ocr.remote_dram",     0x2001, PLACE_REMOTE_DRAM,     SNOOP_ANY)

static const struct witness_event nehalem_witnesses[] = {
    NEHALEM_WITNESSES,
    NEHALEM_RESPONSES("ocr.remote_hit", 0x1001, PLACES_REMOTE_CACHE, SNOOP_NOT_DIRTY),
    NEHALEM_RESPONSES("ocr.local_dram", 0x4001, PLACE_DRAM,          SNOOP_ANY),
};

/* Westmere-EP does not tell local DRAM from a clean remote line. */
static const struct witness_event westmere_witnesses[] = {
    NEHALEM_WITNESSES,
    NEHALEM_RESPONSES("ocr.local_dram|remote_hit", 0x5001, PLACE_DRAM | PLACES_REMOTE_CACHE, SNOOP_NOT_DIRTY),
    FLAGGED("dtlb_miss", 0xcb, 0x80, OPERATION_LOAD, FLAG_STLB_MISS),
};

#define INCLUSIVE_L3_WITNESSES \
    RETIRED_OWN_CACHES, \
    RETIRED_FLAGS, \
    LOADS("xsnp_hit",  0xd2, 0x02, PLACE_PEER, SNOOP_CLEAN), \
    LOADS("xsnp_hitm", 0xd2, 0x04, PLACE_PEER, SNOOP_DIRTY), \
    RESPONSES_B7("rfo.hitm", 0x10003c0002, PLACE_PEER, SNOOP_DIRTY)

#define SANDY_BRIDGE_WITNESSES \
    INCLUSIVE_L3_WITNESSES, \
    STORES("rfo_hit", 0x24, 0x04, PLACE_L2,          SNOOP_ANY), \
    STORES("all_rfo", 0x24, 0x0c, PLACES_L2_REQUEST, SNOOP_ANY), \
    RESPONSES_B7("rfo.local_dram~", 0x700400002, PLACE_DRAM, SNOOP_ANY)

static const struct witness_event sandy_bridge_witnesses[] = {
    SANDY_BRIDGE_WITNESSES,
    RESPONSES_B7("ocr.dram", 0x300400001, PLACE_DRAM, SNOOP_ANY),
};

static const struct witness_event ivy_bridge_witnesses[] = {
    SANDY_BRIDGE_WITNESSES,
    LOADS("local_dram", 0xd3, 0x01, PLACE_DRAM, SNOOP_ANY),
};

/* Umasks 2 and 8, DRAM after a snoop that hit, are listed for Ivy Bridge-EP and unconfirmed on Sandy Bridge-EP. */
static const struct witness_event sandy_bridge_server_witnesses[] = {
    SANDY_BRIDGE_WITNESSES,
    LOADS("local_dram",  0xd3, 0x03, PLACE_DRAM,        SNOOP_ANY),
    LOADS("remote_dram", 0xd3, 0x0c, PLACE_REMOTE_DRAM, SNOOP_ANY),
    RESPONSES_B7("ocr.remote_fwd",   0x087f820001, PLACES_REMOTE_CACHE, SNOOP_NOT_DIRTY),
    RESPONSES_B7("ocr.remote_hitm",  0x107fc00001, PLACES_REMOTE_CACHE, SNOOP_DIRTY),
    RESPONSES_B7("rfo.remote_hitm~", 0x107fc00002, PLACES_REMOTE_CACHE, SNOOP_DIRTY),
};

/* No event tells eDRAM from DRAM. */
#define HASWELL_WITNESSES \
    INCLUSIVE_L3_WITNESSES, \
    L2_OWNERSHIP_REQUESTS, \
    LOADS("local_dram",  0xd3, 0x01, PLACE_DRAM | PLACE_L4, SNOOP_ANY), \
    LOADS("remote_dram", 0xd3, 0x04, PLACE_REMOTE_DRAM,     SNOOP_ANY), \
    LOADS("remote_hitm", 0xd3, 0x10, PLACES_REMOTE_CACHE,   SNOOP_DIRTY), \
    LOADS("remote_fwd",  0xd3, 0x20, PLACES_REMOTE_CACHE,   SNOOP_NOT_DIRTY), \
    RESPONSES_B7("rfo.remote_hitm", 0x103fc00002, PLACES_REMOTE_CACHE, SNOOP_DIRTY)

static const struct witness_event haswell_witnesses[] = {
    HASWELL_WITNESSES,
    RESPONSES_B7("rfo.local_dram~", 0x700400002, PLACE_DRAM | PLACE_L4, SNOOP_ANY),
};

static const struct witness_event broadwell_witnesses[] = {
    HASWELL_WITNESSES,
    RESPONSES_B7("rfo.local_dram~", 0x704000002, PLACE_DRAM | PLACE_L4, SNOOP_ANY),
};

/* Intel's event lists attach these to load latency; which sources each one touches is unconfirmed. */
static const struct erratum fast_path_errata[] = {{"BT241 (unconfirmed number)", PLACES_BEYOND_L2}};
static const struct erratum haswell_errata[]   = {{"HSD76", PLACE_L2}, {"HSD25 HSM26 HSD74", PLACES_BEYOND_L2}};
static const struct erratum broadwell_errata[] = {{"BDM35", PLACE_L2}, {"BDM100 BDE70", PLACES_BEYOND_L2}};

/* Intel, "Disclosure of H/W prefetcher control on some Intel processors", 2014. */
#define FOUR_PREFETCHERS .prefetchers = {{MSR_PREFETCH_CONTROL, 0xf, 0}}

/* Where Linux allows load latency on counters 0 to 3 and Intel's lists on 3 alone, we take 3. */
#define LIKE_NEHALEM \
    .sampled = {EVENT(0x0b, 0x10, 0x8)}, .minimum_period = {32, 32}, .usual_record_format = 1, FOUR_PREFETCHERS, \
    .quirks = QUIRK_LOAD_LATENCY_ENABLE | QUIRK_NEHALEM_COUNTERS

const struct core nehalem  = {"nhm", "Nehalem",  "nhm", LIKE_NEHALEM, WITNESSES(nehalem_witnesses)};
const struct core westmere = {"wsm", "Westmere", "wsm", LIKE_NEHALEM, WITNESSES(westmere_witnesses)};

#define LIKE_SANDY_BRIDGE(more_quirks) \
    .sampled = {EVENT(0xcd, 0x01, 0x8), EVENT(0xcd, 0x02, 0x8)}, .minimum_period = {SHORTEST_PERIOD, SHORTEST_PERIOD}, \
    .usual_record_format = 1, FOUR_PREFETCHERS, \
    .quirks = QUIRK_LOAD_LATENCY_ENABLE | QUIRK_PRECISE_STORE | QUIRK_SIBLING_COUNTERS | (more_quirks)

const struct core sandy_bridge = {"snb", "Sandy Bridge", "snb", LIKE_SANDY_BRIDGE(0),
                                  WITNESSES(sandy_bridge_witnesses)};
const struct core sandy_bridge_server = {"snb", "Sandy Bridge", "snb", LIKE_SANDY_BRIDGE(QUIRK_FAST_PATHS),
                                         WITNESSES(sandy_bridge_server_witnesses), ERRATA(fast_path_errata)};
const struct core ivy_bridge = {"ivb", "Ivy Bridge", "snb", LIKE_SANDY_BRIDGE(0), WITNESSES(ivy_bridge_witnesses)};
const struct core ivy_bridge_server = {"ivb", "Ivy Bridge", "snb", LIKE_SANDY_BRIDGE(0),
                                       WITNESSES(sandy_bridge_server_witnesses)};

#define LIKE_HASWELL(more_quirks) \
    .sampled = {EVENT(0xcd, 0x01, 0x8), EVENT(0xd0, 0x82, 0xf)}, .minimum_period = {32, 32}, .usual_record_format = 2, \
    FOUR_PREFETCHERS, .quirks = QUIRK_LOAD_LATENCY_ENABLE | (more_quirks)

const struct core haswell = {"hsw", "Haswell", "hsw", LIKE_HASWELL(QUIRK_SIBLING_COUNTERS),
                             WITNESSES(haswell_witnesses), ERRATA(haswell_errata)};
const struct core broadwell = {"bdw", "Broadwell", "hsw", LIKE_HASWELL(0),
                               WITNESSES(broadwell_witnesses), ERRATA(broadwell_errata)};
/* clang-format on */
