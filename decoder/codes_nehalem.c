/*
 * The P-cores from Nehalem to Redwood Cove.
 * BASIS_MANUAL: Intel SDM vol. 3B (June 2016), tables 18-24, 18-34 and 18-46.
 * BASIS_LINUX: arch/x86/events/intel/ds.c of Linux 7.3, pebs_data_source[] and the functions that amend it.
 */
#include "decoder/codes.h"

#define LINUX_REMOTE_L3  (MEM_HIT(L3) | MEM_REMOTE)
#define LINUX_REMOTE_RAM (MEM_HIT(RAM) | MEM_REMOTE)
#define LINUX_NO_COPY    (MEM_SNOOP_NONE | MEM_SNOOP_MISS)

/* Sandy Bridge to Broadwell. Linux and the manual disagree on 5, 6, 7 and 9; Intel approved Linux's table in 2013. */
static const struct code sandy_bridge[] = {
    [0x0] = {"missed L3, origin unknown", ORIGIN_UNKNOWN, 0, BASIS_MANUAL, MEM_LVL_MISS | MEM_LEVEL(L3) | MEM_SNOOP_NA},
    [0x1] = {"L1", SOURCE(PLACE_L1, SNOOP_ANY), 0, BASIS_MANUAL, MEM_L1 | MEM_SNOOP_NONE},
    [0x2] = {"fill buffer", SOURCE(PLACE_LFB, SNOOP_ANY), 0, BASIS_MANUAL, MEM_LFB | MEM_SNOOP_NONE},
    [0x3] = {"L2", SOURCE(PLACE_L2, SNOOP_ANY), 0, BASIS_MANUAL, MEM_L2 | MEM_SNOOP_NONE},
    [0x4] = {"L3, no snoop", SOURCE(PLACE_L3, SNOOP_NONE), 0, BASIS_MANUAL, MEM_L3 | MEM_SNOOP_NONE},
    [0x5] = {"L3, the snoop missed", SOURCE(PLACE_L3, SNOOP_MISS), 0, BASIS_LINUX, MEM_L3 | MEM_SNOOP_MISS},
    [0x6] = {"another core, clean", SOURCE(PLACE_PEER, SNOOP_CLEAN), 0, BASIS_LINUX, MEM_L3 | MEM_SNOOP_HIT},
    [0x7] = {"another core, modified", SOURCE(PLACE_PEER, SNOOP_DIRTY), 0, BASIS_LINUX, MEM_L3 | MEM_SNOOP_HITM},
    [0x8] = {"remote cache, clean", SOURCE(PLACES_REMOTE_CACHE, SNOOP_NOT_DIRTY), 0, BASIS_MANUAL,
             LINUX_REMOTE_L3 | MEM_LVL_REM_CCE1 | MEM_SNOOP_HIT},
    [0x9] = {"remote cache, modified", SOURCE(PLACES_REMOTE_CACHE, SNOOP_DIRTY), 0, BASIS_LINUX,
             LINUX_REMOTE_L3 | MEM_LVL_REM_CCE1 | MEM_SNOOP_HITM},
    /* The state that a line takes follows the snoop mode and the directory, which no scenario controls. */
    [0xa] = {"local DRAM, line now shared", SOURCE(PLACE_DRAM, SNOOP_NOT_DIRTY), PLACE_L4, BASIS_MANUAL,
             MEM_LOCAL_RAM | MEM_SNOOP_HIT},
    /* Linux gives this one the level number of L3. */
    [0xb] = {"remote DRAM, line now shared", SOURCE(PLACE_REMOTE_DRAM, SNOOP_NOT_DIRTY), 0, BASIS_MANUAL,
             LINUX_REMOTE_L3 | MEM_LVL_REM_RAM1 | MEM_SNOOP_HIT},
    [0xc] = {"local DRAM, line now exclusive", SOURCE(PLACE_DRAM, SNOOP_NOT_DIRTY), PLACE_L4, BASIS_MANUAL,
             MEM_LOCAL_RAM | LINUX_NO_COPY},
    [0xd] = {"remote DRAM, line now exclusive", SOURCE(PLACE_REMOTE_DRAM, SNOOP_NOT_DIRTY), 0, BASIS_MANUAL,
             LINUX_REMOTE_RAM | MEM_LVL_REM_RAM1 | LINUX_NO_COPY},
    [0xe] = {"I/O", SOURCE(PLACE_MMIO, SNOOP_ANY), 0, BASIS_MANUAL, MEM_HIT(NA) | MEM_LVL_IO | MEM_SNOOP_NONE},
    [0xf] = {"uncacheable", SOURCE(PLACES_UNCACHED, SNOOP_ANY), 0, BASIS_MANUAL, MEM_UNCACHED | MEM_SNOOP_NONE},
};
const struct code_table sandy_bridge_codes = {sandy_bridge, COUNT_OF(sandy_bridge), NULL};

/* Nehalem and Westmere. The manual allows code 7 on Nehalem-EX alone; Linux takes it on all. */
static const struct code nehalem[] = {
    [0x5] = {"L3, the snoop found nothing modified", SOURCE(PLACE_L3 | PLACE_PEER, SNOOP_MISS | SNOOP_CLEAN), 0,
             BASIS_MANUAL, MEM_L3 | MEM_SNOOP_HIT},
    [0x6] = {"another core, modified", SOURCE(PLACE_PEER, SNOOP_DIRTY), 0, BASIS_MANUAL, MEM_L3 | MEM_SNOOP_HITM},
};
const struct code_table nehalem_codes = {nehalem, COUNT_OF(nehalem), &sandy_bridge_codes};

/* What the 2016 manual says of every core from Nehalem to Skylake. It is a reading; no variant decodes by it. */
static const struct code manual_2016[] = {
    [0x9] = {"reserved", RESERVED, 0, BASIS_MANUAL, 0},
};
const struct code_table manual_2016_codes = {manual_2016, COUNT_OF(manual_2016), &nehalem_codes};

static const struct code skylake[] = {
    [0x8] = {"eDRAM", SOURCE(PLACE_L4, SNOOP_NOT_DIRTY), 0, BASIS_LINUX, MEM_HIT(L4) | MEM_SNOOP_HIT},
    [0x9] = {"eDRAM of another socket, which no part has", RESERVED, 0, BASIS_LINUX,
             MEM_HIT(L4) | MEM_REMOTE | MEM_SNOOP_HIT},
    [0xa] = {"local DRAM", SOURCE(PLACE_DRAM, SNOOP_NOT_DIRTY), 0, BASIS_LINUX, MEM_LOCAL_RAM | MEM_SNOOP_HIT},
    [0xb] = {"remote DRAM", SOURCE(PLACE_REMOTE_DRAM, SNOOP_NOT_DIRTY), 0, BASIS_LINUX,
             LINUX_REMOTE_RAM | MEM_SNOOP_NONE},
    [0xc] = {"remote cache, clean", SOURCE(PLACES_REMOTE_CACHE, SNOOP_NOT_DIRTY), 0, BASIS_LINUX,
             MEM_HIT(ANY_CACHE) | MEM_REMOTE | MEM_SNOOP_FWD},
    [0xd] = {"remote cache, modified", SOURCE(PLACES_REMOTE_CACHE, SNOOP_DIRTY), 0, BASIS_LINUX,
             MEM_HIT(ANY_CACHE) | MEM_REMOTE | MEM_SNOOP_HITM},
};
const struct code_table skylake_codes = {skylake, COUNT_OF(skylake), &sandy_bridge_codes};

/* Ice Lake to Redwood Cove. Code 7 does not tell clean from modified (SDM table 20-101, as cited on LKML in 2024). */
static const struct code ice_lake[] = {
    [0x7] = {"forwarded by another core", SOURCE(PLACE_PEER, SNOOP_CLEAN | SNOOP_DIRTY), 0, BASIS_MANUAL,
             MEM_L3 | MEM_SNOOP_HITM},
};
const struct code_table ice_lake_codes = {ice_lake, COUNT_OF(ice_lake), &skylake_codes};

static const struct code ice_lake_server[] = {
    [0x8] = {"local persistent memory", SOURCE(PLACE_PMEM, SNOOP_NOT_DIRTY), 0, BASIS_LINUX,
             MEM_HIT(PMEM) | MEM_SNOOP_HIT},
    [0x9] = {"remote persistent memory", SOURCE(PLACE_REMOTE_PMEM, SNOOP_NOT_DIRTY), 0, BASIS_LINUX,
             MEM_HIT(PMEM) | MEM_REMOTE | MEM_SNOOP_HIT},
};
const struct code_table ice_lake_server_codes = {ice_lake_server, COUNT_OF(ice_lake_server), &ice_lake_codes};

/*
 * Skylake-SP already forwards clean lines between cores, and Intel's metrics for it (perfmon, Contested_Accesses)
 * divide the retired "HITM" loads into modified and clean ones. We take code 7 to be no more exact than that event.
 */
static const struct code skylake_server[] = {
    [0x7] = {"forwarded by another core", SOURCE(PLACE_PEER, SNOOP_CLEAN | SNOOP_DIRTY), 0, BASIS_INFERRED,
             MEM_L3 | MEM_SNOOP_HITM},
};
const struct code_table skylake_server_codes = {skylake_server, COUNT_OF(skylake_server), &ice_lake_server_codes};

/* Before Golden Cove a store's word only says whether it hit L1. */
static const struct code precise_store[] = {
    [0] = {"missed L1", SOURCE(PLACES_BEYOND_L1, SNOOP_ANY), 0, BASIS_MANUAL, MEM_LVL_L1 | MEM_LVL_MISS | MEM_SNOOP_NA},
    [1] = {"L1", SOURCE(PLACE_L1, SNOOP_ANY), 0, BASIS_MANUAL, MEM_LVL_L1 | MEM_LVL_HIT | MEM_SNOOP_NA},
};
const struct code_table precise_store_codes = {precise_store, COUNT_OF(precise_store), NULL};

static const struct code address_store[] = {
    [0] = {"missed L1", SOURCE(PLACES_BEYOND_L1, SNOOP_ANY), 0, BASIS_MANUAL, MEM_LVL_L1 | MEM_LVL_MISS | MEM_NO_LEVEL},
    [1] = {"L1", SOURCE(PLACE_L1, SNOOP_ANY), 0, BASIS_MANUAL, MEM_LVL_L1 | MEM_LVL_HIT | MEM_NO_LEVEL},
};
const struct code_table address_store_codes = {address_store, COUNT_OF(address_store), NULL};

static const struct code address_load[] = {
    [0] = {"the event gives an address alone", ORIGIN_UNKNOWN, 0, BASIS_MANUAL, MEM_LVL_NA | MEM_NO_LEVEL},
};
const struct code_table address_load_codes = {address_load, COUNT_OF(address_load), NULL};
