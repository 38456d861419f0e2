/*
 * Shorthand for the rows of core_*.c, and the cores that they define.
 *
 * Events are written 0xEE, 0xUU as in Intel's lists (github.com/intel/perfmon, August 2026), with UMask2 above the
 * umask. A name with "|" joins the umasks or response bits of listed events; one with "~" is inferred from listed
 * ones, and unconfirmed. A witness that counts nothing makes a test inconclusive, never failed.
 */
#pragma once

#include "decoder/record.h"
#include "lib/bits.h"
#include "machine/core.h"

enum { MSR_PREFETCH_CONTROL = 0x1a4, MSR_OFFCORE_RESPONSE = 0x1a6, MSR_OFF_MODULE_RESPONSE = 0x3e0 };

/* What an L2 request, an L2 miss and an L3 miss of a write-back line can end in. */
enum {
    PLACES_L3_MISS = PLACES_BEYOND_L3 & ~PLACES_UNCACHED,
    PLACES_L2_MISS = PLACES_BEYOND_L2 & ~PLACES_UNCACHED,
    PLACES_L2_REQUEST = PLACES_L2_MISS | PLACE_L2 | PLACE_MODULE,
};

/* Linux lets no period be shorter than 2, nor than 128 on a counter that samples the event with PDist. */
enum { SHORTEST_PERIOD = 2, PDIST_PERIOD = 128 };

/* clang-format off */
#define SELECT(event, umask) ((event) | ((umask) & 0xff) << 8 | (uint64_t)((umask) >> 8) << 40)
#define EVENT(event, umask, counters) {SELECT(event, umask), (counters), 0, 0}

/* Every core can count these on its first four counters. */
#define LOADS(name, event, umask, places, snoops) \
    {name, OPERATION_LOAD, SOURCE(places, snoops), 0, EVENT(event, umask, 0xf)}
#define STORES(name, event, umask, places, snoops) \
    {name, OPERATION_STORE, SOURCE(places, snoops), 0, EVENT(event, umask, 0xf)}
#define FLAGGED(name, event, umask, operation, flag) \
    {name, operation, SOURCE(0, SNOOP_ANY), flag, EVENT(event, umask, 0xf)}

/* Offcore responses to demand reads and to reads for ownership. Bit 0 of the value selects the one, bit 1 the other. */
#define RESPONSES(name, event, counters, value, places, snoops) \
    {name, (value) & 2 ? OPERATION_STORE : OPERATION_LOAD, SOURCE(places, snoops), 0, \
     {SELECT(event, 0x01), (counters), MSR_OFFCORE_RESPONSE, (value)}}
#define RESPONSES_B7(name, value, places, snoops) RESPONSES(name, 0xb7, 0xf, value, places, snoops)
#define RESPONSES_2A(name, value, places, snoops) RESPONSES(name, 0x2a, 0xf, value, places, snoops)

/* The same from Sandy Bridge on, E-cores included. A locked store is the other half of a locked load. */
#define RETIRED_FLAGS \
    FLAGGED("stlb_miss_loads",  0xd0, 0x11, OPERATION_LOAD,  FLAG_STLB_MISS), \
    FLAGGED("stlb_miss_stores", 0xd0, 0x12, OPERATION_STORE, FLAG_STLB_MISS), \
    FLAGGED("lock_loads",       0xd0, 0x21, OPERATION_LOAD,  FLAG_LOCKED), \
    FLAGGED("lock_loads",       0xd0, 0x21, OPERATION_STORE, FLAG_LOCKED)

/* The same on the P-cores from Sandy Bridge to Redwood Cove. */
#define RETIRED_OWN_CACHES \
    LOADS("l1_hit",         0xd1, 0x01, PLACE_L1,  SNOOP_ANY), \
    LOADS("fb_hit",         0xd1, 0x40, PLACE_LFB, SNOOP_ANY), \
    LOADS("l2_hit",         0xd1, 0x02, PLACE_L2,  SNOOP_ANY), \
    LOADS("xsnp_none",      0xd2, 0x08, PLACE_L3,  SNOOP_NONE), \
    LOADS("xsnp_none|miss", 0xd2, 0x09, PLACE_L3,  SNOOP_NO_COPY)

/* From Haswell to Redwood Cove. */
#define L2_OWNERSHIP_REQUESTS \
    STORES("rfo_hit", 0x24, 0xc2, PLACE_L2,          SNOOP_ANY), \
    STORES("all_rfo", 0x24, 0xe2, PLACES_L2_REQUEST, SNOOP_ANY)

/*
 * An off-module response value: bits 15:0 requests; bit 32+n source n of the PEBS word; bits 49:48 this socket,
 * another; 51:50 clean, modified; 55:52 the snoop. The fields are inferred from the values of the Diamond Rapids list
 * (linux-perf-users, 2026-11-18).
 */
#define OFF_MODULE(name, event, counters, value, places, snoops, regions) \
    {name, (value) & 2 ? OPERATION_STORE : OPERATION_LOAD, {(places), (snoops), (regions)}, 0, \
     {SELECT(event, 0x01), (counters), MSR_OFF_MODULE_RESPONSE, (value)}}

#define WITNESSES(list) .witnesses = (list), .witness_count = COUNT_OF(list)
#define ERRATA(list)    .errata = (list), .erratum_count = COUNT_OF(list)
/* clang-format on */

/* core_nehalem.c */
extern const struct core nehalem, westmere, sandy_bridge, sandy_bridge_server, ivy_bridge, ivy_bridge_server, haswell,
    broadwell;

/* core_skylake.c */
extern const struct core skylake, skylake_server, ice_lake, ice_lake_server, golden_cove, golden_cove_server,
    redwood_cove, redwood_cove_server;

/* core_lion_cove.c */
extern const struct core lion_cove, cougar_cove, panther_cove, coyote_cove;

/* core_atom.c */
extern const struct core gracemont, crestmont, crestmont_server, skymont_arrow_lake, skymont_lunar_lake, darkmont,
    darkmont_server, arctic_wolf;
