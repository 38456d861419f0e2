/*
 * The E-cores. Four of them share an L2, and before Arctic Wolf no code tells whether a neighbour held the line.
 * BASIS_LINUX: arch/x86/events/intel/ds.c of Linux 7.3, the grt and cmt amendments to pebs_data_source[], and
 * arw_pebs_l2_hit_data_source[].
 */
#include "decoder/codes.h"

/* Linux leaves 7, 9 and 0xB to 0xD as on Sandy Bridge; that Gracemont has them is unconfirmed. */
static const struct code gracemont[] = {
    [0x3] = {"L2", SOURCE(PLACE_L2, SNOOP_ANY), PLACE_MODULE, BASIS_LINUX, MEM_L2 | MEM_SNOOP_NONE},
    [0x5] = {"L3, the snoop found nothing modified", SOURCE(PLACE_PEER, SNOOP_MISS | SNOOP_CLEAN), PLACE_L3,
             BASIS_LINUX, MEM_L3 | MEM_SNOOP_HIT},
    [0x6] = {"another module, modified", SOURCE(PLACE_PEER, SNOOP_DIRTY), 0, BASIS_LINUX, MEM_L3 | MEM_SNOOP_HITM},
    [0x8] = {"another module, clean, forwarded", SOURCE(PLACE_PEER, SNOOP_CLEAN), 0, BASIS_LINUX,
             MEM_L3 | MEM_SNOOP_FWD},
};
const struct code_table gracemont_codes = {gracemont, COUNT_OF(gracemont), &sandy_bridge_codes};

/* Crestmont, Skymont and Darkmont. The code has five bits; Linux looks at four, and no source names 0x10 to 0x1F. */
static const struct code crestmont[] = {
    [0x3] = {"L2", SOURCE(PLACE_L2, SNOOP_ANY), PLACE_MODULE, BASIS_LINUX, MEM_L2 | MEM_SNOOP_NONE},
    [0x7] = {"another module, clean, forwarded", SOURCE(PLACE_PEER, SNOOP_CLEAN), 0, BASIS_LINUX,
             MEM_L3 | MEM_SNOOP_FWD},
    [0x8] = {"another module, modified", SOURCE(PLACE_PEER, SNOOP_DIRTY), 0, BASIS_LINUX, MEM_L3 | MEM_SNOOP_HITM},
    [0xa] = {"local DRAM", SOURCE(PLACE_DRAM, SNOOP_NOT_DIRTY), PLACE_MSC, BASIS_LINUX, MEM_LOCAL_RAM | MEM_SNOOP_NONE},
    [0xb] = {"remote DRAM", SOURCE(PLACE_REMOTE_DRAM, SNOOP_NOT_DIRTY), 0, BASIS_LINUX,
             MEM_HIT(RAM) | MEM_REMOTE | MEM_SNOOP_NONE},
    /* Linux calls these two RAM, but only a cache forwards a line or holds it modified. */
    [0xc] = {"remote cache, clean", SOURCE(PLACES_REMOTE_CACHE, SNOOP_NOT_DIRTY), 0, BASIS_INFERRED,
             MEM_HIT(RAM) | MEM_REMOTE | MEM_SNOOP_FWD},
    [0xd] = {"remote cache, modified", SOURCE(PLACES_REMOTE_CACHE, SNOOP_DIRTY), 0, BASIS_INFERRED,
             MEM_HIT(RAM) | MEM_REMOTE | MEM_SNOOP_HITM},
};
const struct code_table crestmont_codes = {crestmont, COUNT_OF(crestmont), &sandy_bridge_codes};

/* The codes of accesses that stay inside the module; the others get an off-module response. */
static const struct code arctic_wolf[] = {
    [0x0] = {"no cache access", ORIGIN_UNKNOWN, 0, BASIS_LINUX, MEM_LVL_NA | MEM_NO_LEVEL},
    [0x1] = {"L1", SOURCE(PLACE_L1, SNOOP_ANY), 0, BASIS_LINUX, MEM_L1 | MEM_SNOOP_NONE},
    [0x2] = {"write-combining buffer", SOURCE(PLACE_LFB, SNOOP_ANY), 0, BASIS_LINUX, MEM_LFB | MEM_SNOOP_NONE},
    [0x3] = {"L2", SOURCE(PLACE_L2, SNOOP_ANY), 0, BASIS_LINUX, MEM_L2 | MEM_SNOOP_NONE},
    [0x4] = {"same module, clean", SOURCE(PLACE_MODULE, SNOOP_CLEAN), 0, BASIS_LINUX, MEM_L2 | MEM_SNOOP_HIT},
    [0x5] = {"same module, modified", SOURCE(PLACE_MODULE, SNOOP_DIRTY), 0, BASIS_LINUX, MEM_L2 | MEM_SNOOP_HITM},
    [0x6] = {"uncacheable", SOURCE(PLACES_UNCACHED, SNOOP_ANY), 0, BASIS_LINUX, MEM_UNCACHED | MEM_SNOOP_NONE},
};
const struct code_table arctic_wolf_codes = {arctic_wolf, COUNT_OF(arctic_wolf), NULL};
