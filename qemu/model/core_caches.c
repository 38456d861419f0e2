// The first level and L2.
#include "qemu/model/chance.h"
#include "qemu/model/hierarchy.h"
#include "qemu/model/uncore.h"

// One fill in so many finds the snoop filter full, which pushes an earlier line out to the L3.
enum { FILLS_A_FILTER_CONFLICT = 64 };

static void drop_from_cores(struct module *module, uint32_t line, unsigned cores)
{
    for (; cores; cores &= cores - 1) {
        struct core *core = module->cores[__builtin_ctz(cores)];
        cache_invalidate(&core->nearest, line);
        cache_invalidate(&core->behind, line);
    }
}

// Leaves the core's copy clean. The result says what a snoop found.
static enum place snoop_core(struct core *core, uint32_t line)
{
    struct way *copies[] = {cache_find(&core->nearest, line),
                            core->behind.set_count ? cache_find(&core->behind, line) : NULL};
    enum place found = PLACE_MODULE_MISS;
    for (size_t i = 0; i < G_N_ELEMENTS(copies); i++) {
        if (!copies[i])
            continue;
        found = MAX(found, copies[i]->state & WAY_DIRTY ? PLACE_MODULE_DIRTY : PLACE_MODULE_CLEAN);
        copies[i]->state = 0;
    }
    return found;
}

void module_invalidate(struct module *module, uint32_t line, struct way *way)
{
    drop_from_cores(module, line, way->cores);
    cache_remove(&module->l2, way);
}

void module_share(struct module *module, uint32_t line, struct way *way)
{
    for (unsigned cores = way->state & WAY_DIRTY ? way->cores : 0; cores; cores &= cores - 1)
        snoop_core(module->cores[__builtin_ctz(cores)], line);
    way->state = (uint8_t)((way->state & ~WAY_DIRTY) | WAY_SHARED);
}

static void push_out(struct module *module, uint32_t line)
{
    struct way *way = line == NO_LINE ? NULL : cache_find(&module->l2, line);
    if (!way)
        return;
    module_invalidate(module, line, way);
    uncore_take_victim(module, line, way->state | WAY_REUSED);
}

static struct way *fill_l2(struct module *module, uint32_t line, enum intent intent, struct outcome *outcome)
{
    unsigned state;
    *outcome = uncore_request(module, line, intent, &state);
    struct victim victim;
    struct way *way = cache_insert(&module->l2, line, &victim);
    *way = (struct way){(uint32_t)clock_now + outcome->latency, (uint8_t)state, 0, outcome->place, outcome->region};
    if (victim.line != NO_LINE) {
        drop_from_cores(module, victim.line, victim.way.cores);
        uncore_take_victim(module, victim.line, victim.way.state);
    }
    if (module->agent->l3.set_count && !module->agent->inclusive && module->last_filled != line &&
        chance_below(FILLS_A_FILTER_CONFLICT) == 0)
        push_out(module, module->last_filled);
    module->last_filled = line;
    return way;
}

// Two other holders imply a clean line, so only a lone one is snooped.
static enum place snoop_module(struct core *core, uint32_t line, enum intent intent, struct way *way)
{
    unsigned others = way->cores & ~core->module_bit;
    enum place place = PLACE_L2;
    if (others && !(others & (others - 1)) && !(way->cores & core->module_bit))
        place = snoop_core(core->module->cores[__builtin_ctz(others)], line);
    if (intent == INTENT_OWN || place == PLACE_MODULE_MISS) {
        drop_from_cores(core->module, line, others);
        way->cores &= core->module_bit;
    }
    return place;
}

static struct outcome hit_l2(struct core *core, uint32_t line, enum intent intent, struct way *way)
{
    enum place place = snoop_module(core, line, intent, way);
    struct outcome outcome = {(uint8_t)place, 0, (uint16_t)core->latencies[place]};
    uint32_t wait = way_wait(way);
    if (intent == INTENT_OWN && (way->state & WAY_SHARED)) {
        outcome = uncore_upgrade(core->module, line);
        way->state &= (uint8_t)~WAY_SHARED;
    } else if (wait > outcome.latency) {
        bool has_code = core->module->kind->sources.coded_places & place_bit(PLACE_L2_IN_FLIGHT);
        outcome = (struct outcome){has_code ? PLACE_L2_IN_FLIGHT : way->source, way->region, (uint16_t)wait};
    }
    way->state = (uint8_t)(way->state & WAY_PREFETCHED ? way->state & ~WAY_PREFETCHED : way->state | WAY_REUSED);
    return outcome;
}

static struct outcome ask_l2(struct core *core, uint32_t line, enum intent intent)
{
    struct outcome outcome;
    struct way *way = cache_use(&core->module->l2, line);
    if (way)
        outcome = hit_l2(core, line, intent, way);
    else
        way = fill_l2(core->module, line, intent, &outcome);
    way->cores |= core->module_bit;
    if (intent == INTENT_OWN)
        way->state |= WAY_DIRTY;
    return outcome;
}

// The first level drops lines without telling L2.
static struct way *fill_first_level(struct cache *cache, uint32_t line, uint32_t wait)
{
    struct victim victim;
    struct way *way = cache_insert(cache, line, &victim);
    *way = (struct way){.ready_at = (uint32_t)clock_now + wait};
    return way;
}

struct outcome core_request_slowly(struct core *core, uint32_t line, enum intent intent, struct way *way)
{
    struct way *behind = core->behind.set_count ? cache_use(&core->behind, line) : NULL;
    const struct way *held = way ? way : behind;
    struct outcome outcome;
    uint8_t state = held ? held->state : 0;
    if (held) {
        uint32_t wait = way_wait(held);
        enum place place = wait ? PLACE_FILL_BUFFER : way ? core->nearest_place : PLACE_L1;
        outcome = (struct outcome){(uint8_t)place, 0, (uint16_t)MAX(wait, core->latencies[place])};
    }
    if (!held || (intent == INTENT_OWN && !(state & WAY_DIRTY))) {
        // Writing a line that is held exclusively takes no time.
        struct outcome further = ask_l2(core, line, intent);
        if (!held || further.place >= PLACE_L3)
            outcome = further;
        state = intent == INTENT_OWN ? WAY_DIRTY : 0;
    }
    if (!way)
        way = fill_first_level(&core->nearest, line, outcome.place == PLACE_L1 ? 0 : outcome.latency);
    if (!held && core->behind.set_count)
        behind = fill_first_level(&core->behind, line, outcome.latency);
    way->state = state;
    if (behind)
        behind->state = state;
    return outcome;
}

void core_prefetch_to_l2(struct core *core, uint32_t line, enum way_state mark)
{
    struct outcome outcome;
    if (!cache_find(&core->module->l2, line))
        fill_l2(core->module, line, INTENT_READ, &outcome)->state |= (uint8_t)mark;
}

void core_demote(struct core *core, uint32_t line)
{
    push_out(core->module, line);
}

void core_sleep_deeply(struct core *core)
{
    struct cache *l2 = &core->module->l2;
    for (size_t slot = 0; slot < (size_t)l2->set_count * l2->stride; slot++) {
        if (l2->tags[slot] == NO_LINE)
            continue;
        if (core->module->core_count == 1)
            push_out(core->module, l2->tags[slot]);
        else
            drop_from_cores(core->module, l2->tags[slot], l2->ways[slot].cores & core->module_bit);
    }
}
