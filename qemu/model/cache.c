#include "qemu/model/cache.h"

#include "qemu/model/chance.h"

enum { LARGEST_UNHASHED_SETS = 4096 };

void cache_init(struct cache *cache, struct geometry geometry)
{
    *cache = (struct cache){0};
    if (!geometry.sets)
        return;
    cache->set_count = geometry.sets;
    cache->way_count = geometry.ways;
    cache->stride = (geometry.ways + TAGS_A_VECTOR - 1) / TAGS_A_VECTOR * TAGS_A_VECTOR;
    cache->all_ways = UINT32_MAX >> (32 - geometry.ways);
    cache->hashed = geometry.sets > LARGEST_UNHASHED_SETS || (geometry.sets & (geometry.sets - 1));
    cache->tags = g_new0(uint32_t, (size_t)geometry.sets * cache->stride);
    cache->ways = g_new0(struct way, (size_t)geometry.sets * cache->stride);
    cache->used = g_new0(uint32_t, geometry.sets);
}

// An empty way; else the next unused one from a random start; once in 32 times, any.
static uint32_t choose_way(const struct cache *cache, uint32_t set, uint64_t dice)
{
    uint32_t choices = cache_match(cache, set, NO_LINE) & cache->all_ways;
    if (!choices) {
        choices = cache->all_ways & ~cache->used[set];
        if (!choices || dice % 32 == 0)
            choices = cache->all_ways;
        uint32_t later = choices & UINT32_MAX << ((dice >> 32) * cache->way_count >> 32);
        choices = later ? later : choices;
    }
    return choices & -choices;
}

struct way *cache_insert(struct cache *cache, uint32_t line, struct victim *victim)
{
    uint64_t dice = chance_bits();
    uint32_t set = cache_set(cache, line), way_bit = choose_way(cache, set, dice);
    // A quarter of new lines start as unused, and so tend to replace each other.
    if (dice >> 8 & 3)
        cache_mark_used(cache, set, way_bit);
    else
        cache->used[set] &= ~way_bit;
    struct way *way = cache_way(cache, set, way_bit);
    uint32_t *tag = &cache->tags[way - cache->ways];
    *victim = (struct victim){*tag, *way};
    *tag = line;
    return way;
}

unsigned cache_invalidate(struct cache *cache, uint32_t line)
{
    const struct way *way = cache->set_count ? cache_find(cache, line) : NULL;
    if (!way)
        return 0;
    cache_remove(cache, way);
    return way->state;
}
