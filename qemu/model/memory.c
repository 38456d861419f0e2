#include "qemu/model/memory.h"

#include "qemu/model/chance.h"

enum { VIDEO_START = 0xA0000, VIDEO_END = 0xC0000, SIDE_CACHE_ALLOCATES = 75 /* percent of its misses */ };

static struct cache side_cache;
static enum place side_cache_place;

uint64_t memory_init(void)
{
    struct geometry l4 = spec->cpus[0].kind->l4;
    side_cache_place = l4.sets ? PLACE_L4 : PLACE_MEMORY_SIDE_CACHE;
    cache_init(&side_cache, l4.sets ? l4 : spec->memory_side_cache);
    const struct memory_range *last = &spec->ranges[spec->range_count - 1];
    return last->base + last->bytes;
}

static const struct memory_range *range_around(uint64_t address)
{
    for (const struct memory_range *range = spec->ranges; range < spec->ranges + spec->range_count; range++)
        if (address - range->base < range->bytes)
            return range;
    return NULL;
}

const struct memory_range *memory_range_at(uint64_t address)
{
    return address >= VIDEO_START && address < VIDEO_END ? NULL : range_around(address);
}

static bool hits_side_cache(uint32_t line)
{
    struct victim victim;
    if (cache_use(&side_cache, line))
        return true;
    if (chance_percent(SIDE_CACHE_ALLOCATES))
        cache_insert(&side_cache, line, &victim);
    return false;
}

static bool is_remote(const struct module *module, const struct memory_range *range)
{
    return spec->nodes[range->node].socket != module->agent->socket;
}

static struct outcome outcome_in(const struct module *module, const struct memory_range *range, enum place place)
{
    enum { EXPANDER_LATENCY = 220 };
    unsigned latency = module->kind->latencies[place] + (spec->nodes[range->node].has_cpus ? 0 : EXPANDER_LATENCY);
    uint8_t region = is_remote(module, range) ? range->remote_region : range->local_region;
    return (struct outcome){(uint8_t)place, region, (uint16_t)latency};
}

struct outcome memory_read(const struct module *module, uint32_t line, bool shared)
{
    const struct memory_range *range = range_around(line_address(line));
    enum place place = shared ? PLACE_DRAM_SHARED : PLACE_DRAM;
    if (range->persistent || spec->nodes[range->node].far)
        place = is_remote(module, range) ? PLACE_REMOTE_PMEM : PLACE_PMEM;
    else if (side_cache.set_count && hits_side_cache(line))
        place = side_cache_place;
    else if (is_remote(module, range))
        place = shared ? PLACE_REMOTE_DRAM_SHARED : PLACE_REMOTE_DRAM;
    else if (range->node != module->node && spec->nodes[range->node].has_cpus)
        place = PLACE_CLUSTER_DRAM;
    return outcome_in(module, range, place);
}

struct outcome memory_read_uncached(const struct module *module, uint64_t address)
{
    const struct memory_range *range = memory_range_at(address);
    if (range)
        return outcome_in(module, range, PLACE_UNCACHED);
    return (struct outcome){PLACE_MMIO, 0, (uint16_t)module->kind->latencies[PLACE_MMIO]};
}
