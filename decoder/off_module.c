/* Every row rests on omr_data_source[] and parse_omr_data_source() in arch/x86/events/intel/ds.c of Linux 7.3. */
#include "decoder/off_module.h"

/* A region is a class of addresses, whatever is behind them and however they are mapped. */
#define REGION(n)                                                                                                      \
    {                                                                                                                  \
        "memory region " #n, {PLACE_DRAM, SNOOP_NOT_DIRTY, 1 << (n)}, PLACE_PMEM | PLACE_UC, BASIS_LINUX, MEM_HIT(RAM) \
    }

/* CA stands for caching agent: one L3 and the cores under it. */
static const struct code sources[OMR_SOURCE + 1] = {
    [0x0] = {"invalid response", ORIGIN_UNKNOWN, 0, BASIS_LINUX, MEM_LVL_NA | MEM_NO_LEVEL},
    [0x1] = {"reserved", RESERVED, 0, BASIS_LINUX, 0},
    [0x2] = {"local CA, shared cache", SOURCE(PLACE_L3, SNOOP_NOT_DIRTY), 0, BASIS_LINUX, MEM_L3},
    [0x3] = {"local CA, non-shared cache", SOURCE(PLACE_PEER, SNOOP_CLEAN), 0, BASIS_LINUX, MEM_L3},
    [0x4] = {"other CA, I/O agent", SOURCE(PLACE_OTHER_IO, SNOOP_NOT_DIRTY), 0, BASIS_LINUX, MEM_L3},
    [0x5] = {"other CA, shared cache", SOURCE(PLACE_OTHER_L3, SNOOP_NOT_DIRTY), 0, BASIS_LINUX, MEM_L3},
    [0x6] = {"other CA, non-shared cache", SOURCE(PLACE_OTHER_PEER, SNOOP_CLEAN), 0, BASIS_LINUX, MEM_L3},
    /* Linux gives it the level number of RAM. */
    [0x7] = {"MMIO", SOURCE(PLACE_MMIO, SNOOP_NOT_DIRTY), 0, BASIS_LINUX, MEM_HIT(RAM)},
    [0x8] = REGION(0),
    [0x9] = REGION(1),
    [0xa] = REGION(2),
    [0xb] = REGION(3),
    [0xc] = REGION(4),
    [0xd] = REGION(5),
    [0xe] = REGION(6),
    [0xf] = REGION(7),
};

/* L3 gave the data, whatever a snoop found: a core that gives it is source 3. */
static const struct code shared_cache_snoops[] = {
    {"local CA, shared cache", SOURCE(PLACE_L3, SNOOP_NOT_DIRTY), 0, BASIS_LINUX, MEM_SNOOP_NA},
    {"local CA, shared cache, the snoop missed", SOURCE(PLACE_L3, SNOOP_MISS), 0, BASIS_LINUX, MEM_SNOOP_MISS},
    {"local CA, shared cache, the snoop hit", SOURCE(PLACE_L3, SNOOP_CLEAN), 0, BASIS_LINUX, MEM_SNOOP_HIT},
    {"local CA, shared cache, no snoop", SOURCE(PLACE_L3, SNOOP_NONE), 0, BASIS_LINUX, MEM_SNOOP_NONE},
};

uint64_t off_module_snoop_data_src(unsigned number)
{
    return shared_cache_snoops[number].data_src;
}

uint32_t places_in_another_socket(uint32_t places)
{
    static const struct {
        uint32_t here, there;
    } twins[] = {
        {PLACE_L3 | PLACE_OTHER_L3, PLACE_REMOTE_L3},
        {PLACE_PEER | PLACE_OTHER_PEER, PLACE_REMOTE_PEER},
        {PLACE_DRAM, PLACE_REMOTE_DRAM},
        {PLACE_PMEM, PLACE_REMOTE_PMEM},
    };
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        if (places & twins[i].here)
            places = (places & ~twins[i].here) | twins[i].there;
    return places;
}

static uint64_t linux_additions(uint8_t response)
{
    unsigned source = response & OMR_SOURCE;
    bool remote = response & OMR_REMOTE;
    uint64_t added = remote ? MEM_REMOTE : 0;
    if (source < OMR_LOCAL_SHARED_CACHE)
        return added | MEM_SNOOP_NONE;
    added |= MEM_REGION(source);
    if (source == OMR_MMIO)
        return added | MEM_SNOOP_NONE;
    if (source >= OMR_FIRST_REGION)
        return added | MEM_SNOOP_NONE | (remote ? MEM_LVL_REM_RAM1 : MEM_LVL_LOC_RAM);
    if (remote)
        added |= MEM_LVL_REM_CCE1;
    if (source == OMR_LOCAL_SHARED_CACHE)
        return added | (response & OMR_MODIFIED ? MEM_SNOOP_HITM : off_module_snoop_data_src(response >> 6));
    return added | (response & OMR_MODIFIED ? MEM_SNOOP_HITM : MEM_SNOOP_HIT) |
           (response & OMR_SNOOP ? MEM_SNOOP_FWD : 0);
}

struct code off_module_code(uint8_t response)
{
    unsigned source = response & OMR_SOURCE;
    struct code code = sources[source];
    code.data_src |= linux_additions(response);
    if (source < OMR_LOCAL_SHARED_CACHE)
        return code;

    if (source == OMR_LOCAL_SHARED_CACHE) {
        const struct code *snoop = &shared_cache_snoops[response & OMR_MODIFIED ? 0 : response >> 6];
        code.title = snoop->title;
        code.source = snoop->source;
    } else if (response & OMR_PROMOTED) {
        code.also |= PLACE_L2_PREFETCH | PLACE_L2_MHB;
    }
    if (response & OMR_MODIFIED)
        code.source.snoops = SNOOP_DIRTY;
    if (response & OMR_REMOTE) {
        code.source.places = places_in_another_socket(code.source.places);
        code.also = places_in_another_socket(code.also);
    }
    return code;
}
