/* Loads that no core's cache can serve. */
#include "scenarios/scenario.h"

const struct scenario memory_scenarios[] = {
    /*
     * Flushed from every cache and read once. CLFLUSH need not empty a cache on the memory's side, so on such parts
     * each round takes lines that have not been touched for long.
     */
    {.name = "load.dram.local",
     .steps = {{B, FLUSH}},
     .outcomes = {SOURCE(PLACE_DRAM, SNOOP_NOT_DIRTY)},
     .alternative = FROM(PLACE_L4 | PLACE_MSC)},

    /* The same, in memory that the SRAT puts in another socket. Another node of this socket would not do. */
    {.name = "load.dram.remote",
     .home = HOME_REMOTE,
     .steps = {{B, FLUSH}},
     .outcomes = {SOURCE(PLACE_REMOTE_DRAM, SNOOP_NOT_DIRTY)},
     .alternative = FROM(PLACE_L4 | PLACE_MSC)},

    /*
     * Two cores beside that memory have read the lines, so B can only share them. Before Skylake that has a code of its
     * own. Memory is current and answers, unless one of their caches forwards its copy.
     */
    {.name = "load.dram.remote.shared",
     .relation = RELATION_REMOTE,
     .home = HOME_REMOTE,
     .steps = {{B, FLUSH}, {A, READ}, {C, READ}},
     .outcomes = {SOURCE(PLACE_REMOTE_DRAM, SNOOP_NOT_DIRTY)},
     .alternative = SOURCE(PLACES_REMOTE_CACHE | PLACE_L4 | PLACE_MSC, SNOOP_NOT_DIRTY)},

    /* The same few lines, read and flushed again and again. Whether eDRAM keeps them is the hardware's choice. */
    {.name = "load.l4",
     .steps = {{B, FLUSH}},
     .outcomes = {FROM(PLACE_L4)},
     .alternative = SOURCE(PLACE_DRAM, SNOOP_NOT_DIRTY),
     .needs_own_code = true},

    /* As load.l4, for the memory-side cache. */
    {.name = "load.msc",
     .steps = {{B, FLUSH}},
     .outcomes = {FROM(PLACE_MSC)},
     .alternative = SOURCE(PLACE_DRAM, SNOOP_NOT_DIRTY),
     .needs_own_code = true},

    /* Flushed lines of persistent memory, which is mapped read-only. */
    {.name = "load.pmem.local", .home = HOME_LOCAL_PMEM, .steps = {{B, FLUSH}}, .outcomes = {FROM(PLACE_PMEM)}},
    {.name = "load.pmem.remote",
     .home = HOME_REMOTE_PMEM,
     .steps = {{B, FLUSH}},
     .outcomes = {FROM(PLACE_REMOTE_PMEM)}},

    /* Flushed lines in each region that the MRRM names, or else in each node without CPUs. The plan adds which. */
    {.name = "load.region",
     .home = HOME_EACH_REGION,
     .steps = {{B, FLUSH}},
     .outcomes = {SOURCE(PLACE_DRAM, SNOOP_NOT_DIRTY)}},

    /* RAM that has never had any mapping but an uncacheable one (SDM vol. 3A, "Programming the PAT"). */
    {.name = "load.uc", .home = HOME_UNCACHED, .outcomes = {FROM(PLACE_UC)}},

    /* Aligned 32-bit reads of one harmless register. Being uncacheable is as true of it as being I/O. */
    {.name = "load.mmio", .home = HOME_DEVICE, .outcomes = {FROM(PLACE_MMIO)}},
    {0},
};
