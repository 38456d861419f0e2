/*
 * The P-cores that have an L0.
 * BASIS_MANUAL: Intel ISA extensions reference, table 9-4, as cited on LKML.
 * BASIS_LINUX: arch/x86/events/intel/ds.c of Linux 7.3, lnc_pebs_data_source[] and pnc_pebs_l2_hit_data_source[].
 */
#include "decoder/codes.h"

/* Lion Cove and Cougar Cove. No code is known for uncacheable memory. */
static const struct code lion_cove[] = {
    [0x00] = {"origin unknown", ORIGIN_UNKNOWN, 0, BASIS_LINUX, MEM_LVL_MISS | MEM_LEVEL(L3) | MEM_SNOOP_NA},
    /* Linux calls both L1. The core's events tell the two levels apart, and Panther Cove numbers them so. */
    [0x01] = {"L0", SOURCE(PLACE_L0, SNOOP_ANY), 0, BASIS_INFERRED, MEM_L1 | MEM_SNOOP_NONE},
    [0x02] = {"L1", SOURCE(PLACE_L1, SNOOP_ANY), 0, BASIS_INFERRED, MEM_L1 | MEM_SNOOP_NONE},
    [0x03] = {"L1 miss buffer", SOURCE(PLACE_LFB, SNOOP_ANY), 0, BASIS_LINUX, MEM_LFB | MEM_SNOOP_NONE},
    [0x05] = {"L2", SOURCE(PLACE_L2, SNOOP_ANY), 0, BASIS_LINUX, MEM_L2 | MEM_SNOOP_NONE},
    [0x06] = {"L2 miss buffer", SOURCE(PLACE_L2_MHB, SNOOP_ANY), PLACE_L2_PREFETCH, BASIS_LINUX,
              MEM_HIT(L2_MHB) | MEM_SNOOP_NONE},
    [0x08] = {"L3", SOURCE(PLACE_L3, SNOOP_NONE | SNOOP_MISS), 0, BASIS_LINUX, MEM_L3 | MEM_SNOOP_NONE},
    [0x0c] = {"another core, clean, forwarded", SOURCE(PLACE_PEER, SNOOP_CLEAN), 0, BASIS_LINUX,
              MEM_L3 | MEM_SNOOP_FWD},
    [0x0d] = {"another core, modified", SOURCE(PLACE_PEER, SNOOP_DIRTY), 0, BASIS_LINUX, MEM_L3 | MEM_SNOOP_HITM},
    [0x0f] = {"a core outside the L3, modified", SOURCE(PLACE_OTHER_PEER, SNOOP_DIRTY), 0, BASIS_INFERRED,
              MEM_LVL_MISS | MEM_LVL_L3 | MEM_LEVEL(L3) | MEM_SNOOP_HITM},
    [0x10] = {"memory-side cache", SOURCE(PLACE_MSC, SNOOP_NOT_DIRTY), 0, BASIS_LINUX, MEM_HIT(MSC) | MEM_SNOOP_NONE},
    [0x11] = {"DRAM", SOURCE(PLACE_DRAM, SNOOP_NOT_DIRTY), 0, BASIS_LINUX, MEM_LOCAL_RAM | MEM_SNOOP_NONE},
};
const struct code_table lion_cove_codes = {lion_cove, COUNT_OF(lion_cove), NULL};

/* Panther Cove and Coyote Cove: accesses that stay inside the module. The others get an off-module response. */
static const struct code panther_cove[] = {
    [0x0] = {"no cache access", ORIGIN_UNKNOWN, 0, BASIS_LINUX, MEM_LVL_NA | MEM_NO_LEVEL},
    [0x1] = {"L0", SOURCE(PLACE_L0, SNOOP_ANY), 0, BASIS_MANUAL, MEM_HIT(L0) | MEM_SNOOP_NONE},
    [0x2] = {"L1", SOURCE(PLACE_L1, SNOOP_ANY), 0, BASIS_LINUX, MEM_L1 | MEM_SNOOP_NONE},
    [0x3] = {"L1 miss buffer", SOURCE(PLACE_LFB, SNOOP_ANY), 0, BASIS_LINUX, MEM_LFB | MEM_SNOOP_NONE},
    [0x4] = {"L2", SOURCE(PLACE_L2, SNOOP_ANY), 0, BASIS_LINUX, MEM_L2 | MEM_SNOOP_NONE},
    [0x7] = {"same module, clean", SOURCE(PLACE_MODULE, SNOOP_CLEAN), 0, BASIS_LINUX, MEM_L2 | MEM_SNOOP_HIT},
    [0x8] = {"same module, modified", SOURCE(PLACE_MODULE, SNOOP_DIRTY), 0, BASIS_LINUX, MEM_L2 | MEM_SNOOP_HITM},
    [0x9] = {"promoted prefetch", SOURCE(PLACE_L2_PREFETCH, SNOOP_ANY), PLACE_L2_MHB, BASIS_LINUX,
             MEM_L2 | MEM_SNOOP_NONE},
    [0xa] = {"promoted prefetch of another core", SOURCE(PLACE_MODULE_PREFETCH, SNOOP_ANY), 0, BASIS_LINUX,
             MEM_L2 | MEM_SNOOP_NONE},
    [0xf] = {"uncacheable", SOURCE(PLACES_UNCACHED, SNOOP_ANY), 0, BASIS_LINUX, MEM_UNCACHED | MEM_SNOOP_NONE},
};
const struct code_table panther_cove_codes = {panther_cove, COUNT_OF(panther_cove), NULL};
