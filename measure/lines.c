#include "measure/lines.h"

#include "arch/x86/memory.h"

enum sort { SORT_WRITE_BACK, SORT_SMALL_PAGES, SORT_UNCACHED, SORT_PERSISTENT, SORT_DEVICE, SORT_EVICTORS };

struct pool {
    struct pool *next;
    enum sort sort;
    const struct memory_range *home;
    uintptr_t base;
    uint64_t size;
    uint64_t cursor;
    uint32_t laps;
};

#define USUAL_POOL (4 * MIB)
/* Rotating through this touches several times the lines that Lunar Lake's 8 MiB memory-side cache has room for. */
#define ROTATING_POOL (32 * MIB)

static struct pool *pools;

static const volatile void *map(enum sort sort, const struct memory_range *home, uint64_t size,
                                const struct platform *platform)
{
    if (sort == SORT_DEVICE)
        return memory_map_device(platform->safe_register, sizeof(uint32_t));
    if (sort == SORT_PERSISTENT)
        return memory_map_persistent(home, size);
    return memory_allocate(&(struct memory_request){
        .size = size,
        .alignment = LARGE_PAGE_SIZE,
        .within = home,
        .mapping = sort == SORT_UNCACHED      ? MAPPED_UNCACHED
                   : sort == SORT_SMALL_PAGES ? MAPPED_SMALL_PAGES
                                              : MAPPED_WRITE_BACK,
    });
}

static struct pool *pool_of(enum sort sort, const struct memory_range *home, uint64_t size,
                            const struct platform *platform)
{
    for (struct pool *pool = pools; pool; pool = pool->next)
        if (pool->sort == sort && pool->home == home && pool->size >= size)
            return pool;
    uintptr_t base = (uintptr_t)map(sort, home, size, platform);
    struct pool *pool = base ? memory_zeroed(sizeof(*pool)) : NULL;
    if (pool) {
        *pool = (struct pool){.next = pools, .sort = sort, .home = home, .base = base, .size = size};
        pools = pool;
    }
    return pool;
}

static struct pool *write_back_pool(const struct machine *machine, const struct plan *plan,
                                    const struct memory_range *home)
{
    bool rotating = (plan->places & (PLACE_L4 | PLACE_MSC)) && home && home->size >= 4 * ROTATING_POOL;
    return pool_of(SORT_WRITE_BACK, home, rotating ? ROTATING_POOL : USUAL_POOL, machine->platform);
}

static struct pool *target_pool(const struct machine *machine, const struct plan *plan, const struct memory_range *home)
{
    switch (plan->scenario->home) {
    case HOME_DEVICE:
        return pool_of(SORT_DEVICE, NULL, 0, machine->platform);
    case HOME_UNCACHED:
        return pool_of(SORT_UNCACHED, home, LARGE_PAGE_SIZE, machine->platform);
    case HOME_SMALL_PAGES:
        return pool_of(SORT_SMALL_PAGES, home, USUAL_POOL, machine->platform);
    case HOME_LOCAL_PMEM:
    case HOME_REMOTE_PMEM:
        return pool_of(SORT_PERSISTENT, home, USUAL_POOL, machine->platform);
    default:
        return write_back_pool(machine, plan, home);
    }
}

bool supply_for(struct supply *supply, const struct machine *machine, const struct plan *plan,
                const struct memory_range *home)
{
    *supply = (struct supply){.targets = target_pool(machine, plan, home), .node = home ? home->node : NODE_UNKNOWN};
    if (!scenario_evicts(plan->scenario))
        return supply->targets;

    const struct layout *layout = &plan->layout;
    uint64_t size = LARGEST_EVICTION * larger(layout->l2_size, layout->l0_size + layout->l1_size);
    const struct pool *evictors = pool_of(SORT_EVICTORS, home, align_up(size, LARGE_PAGE_SIZE), machine->platform);
    supply->evictors = evictors ? evictors->base : 0;
    return supply->targets && evictors;
}

struct pool *reference_pool_for(const struct machine *machine, const struct plan *plan)
{
    return write_back_pool(machine, plan, plan->nearby);
}

struct lines pool_take(struct pool *pool, uint32_t count, uint32_t stride)
{
    if (pool->sort == SORT_DEVICE)
        return (struct lines){.base = pool->base, .count = count};

    uint64_t span = align_up((uint64_t)count * stride, PAGE_SIZE);
    if (pool->cursor + span > pool->size) {
        pool->cursor = 0;
        pool->laps++;
    }
    /* Each lap moves on by a pair of lines. The first avoids set 0, which page-aligned buffers and stacks crowd. */
    uint64_t column = (pool->laps + UINT64_C(5)) * LINE_PAIR % stride;
    struct lines lines = {.base = pool->base + pool->cursor + column, .count = count, .stride = stride};
    pool->cursor += span;
    return lines;
}
