#include "decoder/data_src_meaning.h"

#include "decoder/off_module.h"

enum {
    PLACES_L2_HIT = PLACE_L2 | PLACE_MODULE | PLACE_L2_PREFETCH | PLACE_MODULE_PREFETCH,
    PLACES_L3_HIT = PLACE_L3 | PLACE_PEER,
    PLACES_LOCAL_CACHE = PLACE_ANY & ~PLACES_BEYOND_L3,
};

/* As perf does, we go by the level's number, and by the old mask only where there is none. */
static uint32_t places_hit(uint64_t data_src)
{
    static const uint32_t by_level[LEVEL_NA + 1] = {
        [LEVEL_L0] = PLACE_L0,
        [LEVEL_L1] = PLACE_L1,
        [LEVEL_LFB] = PLACE_LFB,
        [LEVEL_L2] = PLACES_L2_HIT,
        [LEVEL_L2_MHB] = PLACES_FILLING_L2,
        [LEVEL_L3] = PLACES_L3_HIT,
        [LEVEL_ANY_CACHE] = PLACES_LOCAL_CACHE | PLACES_OTHER_AGENT,
        [LEVEL_L4] = PLACE_L4,
        [LEVEL_MSC] = PLACE_MSC,
        [LEVEL_RAM] = PLACE_DRAM,
        [LEVEL_PMEM] = PLACE_PMEM,
        [LEVEL_CXL] = PLACE_DRAM | PLACE_PMEM,
        [LEVEL_UNC] = PLACES_UNCACHED,
        [LEVEL_IO] = PLACE_MMIO,
    };
    static const uint32_t by_location[] = {
        PLACE_L1,          PLACE_LFB,           PLACES_L2_HIT,       PLACES_L3_HIT, PLACE_DRAM,      PLACE_REMOTE_DRAM,
        PLACE_REMOTE_DRAM, PLACES_REMOTE_CACHE, PLACES_REMOTE_CACHE, PLACE_MMIO,    PLACES_UNCACHED,
    };
    uint32_t places = by_level[data_src_level(data_src)];
    if (places)
        return places;
    for (unsigned location = 0; location < COUNT_OF(by_location); location++)
        if (data_src_locations(data_src) & BIT(location))
            places |= by_location[location];
    return places;
}

/* The places are numbered from the core outwards. */
static uint32_t places_beyond(uint32_t places)
{
    return PLACE_ANY & ~(uint32_t)(BIT(floor_log2(places) + 1) - 1);
}

static void narrow_to_region(struct source *source, unsigned region)
{
    static const uint32_t caches[OMR_MMIO] = {
        [OMR_LOCAL_SHARED_CACHE] = PLACES_L3_HIT, PLACE_PEER, PLACE_OTHER_IO, PLACE_OTHER_L3, PLACE_OTHER_PEER,
    };
    if (region >= OMR_FIRST_REGION && region <= OMR_SOURCE) {
        source->regions = (uint8_t)BIT(region - OMR_FIRST_REGION);
        /* RAM is still RAM when it is mapped uncacheable. */
        source->places |= source->places & PLACE_DRAM ? PLACE_UC : 0;
    } else if (region < OMR_MMIO && caches[region] && (source->places & PLACE_L3)) {
        source->places = caches[region];
    }
}

/*
 * Several bits may be set at once, and then the one that claims most stands. Only "HitM or Fwd" outside a region
 * offers a choice: it was proposed for the code that cannot tell the two apart (LKML, February 2024).
 */
static uint8_t snoops_of(uint64_t data_src)
{
    if (data_src & MEM_SNOOP_HITM)
        return (data_src & MEM_SNOOP_FWD) && !data_src_region(data_src) ? SNOOP_DIRTY | SNOOP_CLEAN : SNOOP_DIRTY;
    if (data_src & (MEM_SNOOP_HIT | MEM_SNOOP_FWD))
        return SNOOP_CLEAN;
    if (data_src & MEM_SNOOP_PEER)
        return SNOOP_CLEAN | SNOOP_DIRTY;
    uint8_t snoops = (data_src & MEM_SNOOP_NONE ? SNOOP_NONE : 0) | (data_src & MEM_SNOOP_MISS ? SNOOP_MISS : 0);
    return snoops ? snoops : SNOOP_ANY;
}

static uint8_t flags_of(uint64_t data_src)
{
    return (data_src & MEM_LOCKED ? FLAG_LOCKED : 0) | (data_src & MEM_TLB_MISS ? FLAG_STLB_MISS : 0) |
           (data_src & MEM_BLK_DATA ? FLAG_BLOCK_DATA : 0) | (data_src & MEM_BLK_ADDR ? FLAG_BLOCK_ADDRESS : 0);
}

struct meaning data_src_meaning(uint64_t data_src, const struct variant *variant, enum operation operation,
                                uint64_t raw)
{
    struct meaning meaning = {
        .certainty = CERTAINTY_KNOWN,
        .operation = data_src & MEM_OP_LOAD    ? OPERATION_LOAD
                     : data_src & MEM_OP_STORE ? OPERATION_STORE
                                               : operation,
        .source = SOURCE(places_hit(data_src), snoops_of(data_src)),
        .flags = flags_of(data_src),
    };
    struct source *source = &meaning.source;
    const bool missed = (data_src & MEM_LVL_MISS) && !(data_src & MEM_LVL_HIT);
    /* A miss with neither a location nor a snoop result is how Linux writes code 0, which its table calls unknown. */
    if (!source->places || (missed && !data_src_locations(data_src) && source->snoops == SNOOP_ANY)) {
        meaning.certainty = CERTAINTY_UNKNOWN;
        source->places = PLACE_ANY;
    } else if (missed) {
        source->places = places_beyond(source->places);
    } else {
        narrow_to_region(source, data_src_region(data_src));
        if (data_src & MEM_REMOTE)
            source->places = places_in_another_socket(source->places);
        /* Before off-module response, no word says whether a remote line was in L3 or in a core. */
        if (!data_src_region(data_src) && (source->places & PLACES_REMOTE_CACHE))
            source->places = PLACES_REMOTE_CACHE;
    }
    /* Where the code covers a neighbour on the same L2 too, "no snoop" stands for "not reported". */
    if (source->snoops == SNOOP_NONE && (variant_row(variant, operation, raw).also & PLACE_MODULE))
        source->snoops = SNOOP_ANY;
    return meaning;
}
