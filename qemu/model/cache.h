// One set-associative array. Replacement is by a used bit for each way, with some chance in it: like silicon's, it is
// not true LRU, and it keeps part of a cyclic set that is too large.
#pragma once

#include "qemu/spec/leaves.h"

#include <emmintrin.h>

enum { LINE_SHIFT = 6, LINE_BYTES = 1 << LINE_SHIFT, NO_LINE = 0, TAGS_A_VECTOR = 4 };

enum way_state {
    WAY_DIRTY = 1,
    WAY_SHARED = 2,
    WAY_REUSED = 4,     // hit since it came from memory
    WAY_PREFETCHED = 8, // by hardware, and not yet asked for
};

struct way {
    uint32_t ready_at; // the low half of the clock
    uint8_t state;
    uint8_t cores; // in L2: the cores whose first level may hold it
    uint8_t source, region;
};

// A line is a physical address over 64, plus one so that zeroed memory is an empty cache.
struct cache {
    uint32_t *tags;
    struct way *ways;
    uint32_t *used; // for each set
    uint32_t set_count, way_count, stride, all_ways;
    bool hashed;
};

struct victim {
    uint32_t line;
    struct way way;
};

static inline uint32_t line_of(uint64_t address)
{
    return (uint32_t)(address >> LINE_SHIFT) + 1;
}

static inline uint64_t line_address(uint32_t line)
{
    return (uint64_t)(line - 1) << LINE_SHIFT;
}

void cache_init(struct cache *cache, struct geometry geometry);

// Large caches spread runs of lines over their slices by a hash.
static inline uint32_t cache_set(const struct cache *cache, uint32_t line)
{
    enum { RUN_SHIFT = 11 };
    if (!cache->hashed)
        return line & (cache->set_count - 1);
    return (line + ((line >> RUN_SHIFT) * 0x9E3779B1 >> RUN_SHIFT << RUN_SHIFT)) % cache->set_count;
}

// A bit for each way of the set that holds this line.
static inline uint32_t cache_match(const struct cache *cache, uint32_t set, uint32_t line)
{
    const __m128i *tags = (const __m128i *)(cache->tags + (size_t)set * cache->stride);
    __m128i wanted = _mm_set1_epi32((int)line);
    uint32_t found = 0;
    for (uint32_t way = 0; way < cache->stride; way += TAGS_A_VECTOR)
        found |= (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(*tags++, wanted))) << way;
    return found;
}

static inline struct way *cache_way(const struct cache *cache, uint32_t set, uint32_t way_bit)
{
    return &cache->ways[(size_t)set * cache->stride + (unsigned)__builtin_ctz(way_bit)];
}

static inline void cache_mark_used(struct cache *cache, uint32_t set, uint32_t way_bit)
{
    uint32_t used = cache->used[set] | way_bit;
    cache->used[set] = used == cache->all_ways ? way_bit : used;
}

// NULL on a miss. A hit counts as a use.
static inline struct way *cache_use(struct cache *cache, uint32_t line)
{
    uint32_t set = cache_set(cache, line), found = cache_match(cache, set, line);
    if (!found)
        return NULL;
    cache_mark_used(cache, set, found);
    return cache_way(cache, set, found);
}

// The same for a snoop, which does not.
static inline struct way *cache_find(const struct cache *cache, uint32_t line)
{
    uint32_t set = cache_set(cache, line), found = cache_match(cache, set, line);
    return found ? cache_way(cache, set, found) : NULL;
}

static inline void cache_remove(struct cache *cache, const struct way *way)
{
    cache->tags[way - cache->ways] = NO_LINE;
}

// The line must be absent. The caller fills in the way.
struct way *cache_insert(struct cache *cache, uint32_t line, struct victim *victim);
// The state that the line had; zero if it was absent.
unsigned cache_invalidate(struct cache *cache, uint32_t line);
