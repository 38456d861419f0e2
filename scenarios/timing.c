#include "scenarios/timing.h"

#include "lib/bits.h"

/*
 * In thousandths of the way from a hot line to a cold one. The bands are wide, since they must hold for every part and
 * clock; they tell the levels apart, but not clean from dirty, nor a distant cache from memory.
 */
static const struct {
    uint32_t places;
    uint32_t least, most;
} bands[] = {
    {PLACE_L0, 0, 25},
    {PLACE_L1, 0, 50},
    {PLACE_L2, 5, 250},
    {PLACE_MODULE, 5, 1500},
    {PLACE_L3, 50, 900},
    {PLACE_PEER, 50, 2500},
    {PLACE_LFB | PLACE_L2_MHB | PLACE_L2_PREFETCH, 250, 2000},
    {PLACE_OTHER_L3 | PLACE_OTHER_PEER | PLACE_REMOTE_L3 | PLACE_REMOTE_PEER, 150, 8000},
    {PLACE_L4 | PLACE_MSC, 100, 1500},
    {PLACE_DRAM, 500, 4000},
    {PLACE_REMOTE_DRAM, 900, 10000},
    {PLACE_PMEM | PLACE_REMOTE_PMEM, 500, 50000},
    {PLACE_UC | PLACE_MMIO, 150, 500000},
};

struct timed_witness timed_witness_for(const struct expectation *expectation, uint32_t ticks, uint32_t hot,
                                       uint32_t cold)
{
    /* A clock that cannot tell memory from a cache is no witness. */
    if (cold <= hot + hot / 4)
        return (struct timed_witness){0};

    uint32_t places = 0;
    for (uint32_t i = 0; i < expectation->outcome_count; i++)
        places |= expectation->outcomes[i].places;
    /* A store that is reported from its own fill buffer takes as long as its line does. */
    if (expectation->operation == OPERATION_STORE)
        places &= ~(uint32_t)PLACE_LFB;

    uint64_t least = UINT32_MAX, most = 0;
    for (size_t i = 0; i < COUNT_OF(bands); i++) {
        if (bands[i].places & places) {
            least = smaller(least, bands[i].least);
            most = larger(most, bands[i].most);
        }
    }
    /* The fences after a store can hide an L2 hit. */
    if (expectation->operation == OPERATION_STORE && (places & PLACE_L2))
        least = 0;
    uint64_t scale = cold - hot;
    return (struct timed_witness){
        .ticks = ticks,
        .least = least ? (uint32_t)smaller(hot + scale * least / 1000, UINT32_MAX) : 0,
        .most = (uint32_t)smaller(hot + scale * most / 1000, UINT32_MAX),
    };
}
