#include "qemu/model/uncore.h"

#include "qemu/model/chance.h"
#include "qemu/model/memory.h"

#include <sys/mman.h>

// How often, in percent, the hardware takes the less obvious of two correct courses.
enum {
    DEAD_LINE_DROPPED = 10, // an L2 victim that was never hit bypasses a non-inclusive L3
    LIVE_LINE_DROPPED = 1,  // one that was
    SILENT_EVICTION = 20,   // the snoop filter does not hear that a clean line has left L2
    SHARED_LINE_SNOOPED = 25,
    HOME_ANSWERS_FIRST = 15, // memory answers for a clean line in another socket's cache
};

// The directory has a word for each line. Its low bits say which modules may hold it (past the 48th, modules share
// bits), and its high bits which L3 caches do.
enum { MODULE_BITS = 64 - L3_LIMIT };
#define ALL_MODULES ((UINT64_C(1) << MODULE_BITS) - 1)

static uint64_t *directory;
static struct module *modules[CPU_LIMIT];
static struct agent *l3_agents[L3_LIMIT];
static unsigned module_count, l3_count;

void uncore_init(void)
{
    size_t lines = line_of(memory_init()) + 1;
    directory = mmap(NULL, lines * sizeof *directory, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (directory == MAP_FAILED)
        shim_stop("there is no room for a directory of %zu lines", lines);
}

struct agent *uncore_add_agent(struct geometry l3, unsigned socket)
{
    struct agent *agent = g_new(struct agent, 1);
    *agent = (struct agent){.inclusive = l3.inclusive, .socket = socket};
    cache_init(&agent->l3, l3);
    if (l3.sets) {
        agent->directory_bit = UINT64_C(1) << (MODULE_BITS + l3_count);
        l3_agents[l3_count++] = agent;
    }
    return agent;
}

struct module *uncore_add_module(void)
{
    struct module *module = g_new0(struct module, 1);
    module->directory_bit = UINT64_C(1) << module_count % MODULE_BITS;
    return modules[module_count++] = module;
}

// The modules that the directory names for a line.
struct suspects {
    uint64_t bits;
    unsigned next;
};

static struct suspects suspects_of(uint32_t line)
{
    return (struct suspects){directory[line] & ALL_MODULES, CPU_LIMIT};
}

static struct module *next_suspect(struct suspects *suspects)
{
    if (suspects->next >= module_count) {
        if (!suspects->bits)
            return NULL;
        suspects->next = (unsigned)__builtin_ctzll(suspects->bits);
        suspects->bits &= suspects->bits - 1;
    }
    suspects->next += MODULE_BITS;
    return modules[suspects->next - MODULE_BITS];
}

static void forget_module(const struct module *module, uint32_t line)
{
    for (unsigned i = (unsigned)__builtin_ctzll(module->directory_bit); i < module_count; i += MODULE_BITS)
        if (modules[i] != module && cache_find(&modules[i]->l2, line))
            return;
    directory[line] &= ~module->directory_bit;
}

static void invalidate_module(struct module *module, uint32_t line)
{
    struct way *way = cache_find(&module->l2, line);
    if (way)
        module_invalidate(module, line, way);
    forget_module(module, line);
}

static void invalidate_l3(struct agent *agent, uint32_t line)
{
    cache_invalidate(&agent->l3, line);
    directory[line] &= ~agent->directory_bit;
}

static void keep_in_l3(struct agent *agent, uint32_t line, unsigned state)
{
    if (directory[line] & agent->directory_bit) {
        cache_use(&agent->l3, line)->state |= (uint8_t)(state & WAY_DIRTY);
        return;
    }
    if (!agent->l3.set_count)
        return;
    struct victim victim;
    *cache_insert(&agent->l3, line, &victim) = (struct way){.state = state & WAY_DIRTY};
    directory[line] |= agent->directory_bit;
    if (victim.line == NO_LINE)
        return;
    directory[victim.line] &= ~agent->directory_bit;
    struct suspects suspects = suspects_of(victim.line);
    for (struct module *module; agent->inclusive && (module = next_suspect(&suspects));)
        if (module->agent == agent)
            invalidate_module(module, victim.line);
}

// What the caches at one distance from the requester hold.
struct holders {
    unsigned modules, stale_modules, l3s;
    bool dirty_module, dirty_l3, exclusive;
};

enum distance { OWN_AGENT, OWN_SOCKET, OTHER_SOCKET, DISTANCE_COUNT };

static enum distance distance(const struct agent *from, const struct agent *to)
{
    return from == to ? OWN_AGENT : from->socket == to->socket ? OWN_SOCKET : OTHER_SOCKET;
}

// Every other module loses the line, or keeps it shared with its modified data now in the L3.
static void snoop_modules(const struct module *requester, uint32_t line, enum intent intent, struct holders *found)
{
    struct suspects suspects = suspects_of(line);
    for (struct module *module; (module = next_suspect(&suspects));) {
        if (module == requester)
            continue;
        struct holders *holders = &found[distance(requester->agent, module->agent)];
        struct way *way = cache_find(&module->l2, line);
        holders->modules += way != NULL;
        holders->stale_modules += !way;
        holders->dirty_module |= way && (way->state & WAY_DIRTY);
        holders->exclusive |= way && !(way->state & WAY_SHARED);
        if (way && intent == INTENT_READ)
            module_share(module, line, way);
        else
            invalidate_module(module, line);
    }
}

static void snoop_l3s(const struct agent *own, uint32_t line, enum intent intent, struct holders *found)
{
    for (uint64_t bits = directory[line] >> MODULE_BITS; bits; bits &= bits - 1) {
        struct agent *agent = l3_agents[__builtin_ctzll(bits)];
        struct holders *holders = &found[distance(own, agent)];
        struct way *way = cache_find(&agent->l3, line);
        holders->l3s++;
        holders->dirty_l3 |= way->state & WAY_DIRTY;
        if (agent != own && intent == INTENT_OWN)
            invalidate_l3(agent, line);
        else if (agent != own)
            way->state = 0;
    }
}

static enum place place_under_own_agent(const struct holders *own)
{
    if (own->dirty_module)
        return PLACE_PEER_DIRTY;
    if (own->modules && (own->exclusive || !own->l3s))
        return PLACE_PEER_CLEAN;
    if (own->modules)
        return chance_percent(SHARED_LINE_SNOOPED) ? PLACE_L3_SNOOP_CLEAN : PLACE_L3;
    return own->stale_modules == 1 ? PLACE_L3_SNOOP_MISS : PLACE_L3;
}

// `l3` is the first of the four places at that distance.
static enum place place_under_other_agent(const struct holders *holders, enum place l3)
{
    if (holders->dirty_module)
        return l3 + (PLACE_OTHER_DIRTY - PLACE_OTHER_L3);
    if (holders->dirty_l3)
        return l3 + (PLACE_OTHER_L3_DIRTY - PLACE_OTHER_L3);
    return holders->exclusive || !holders->l3s ? l3 + (PLACE_OTHER_CLEAN - PLACE_OTHER_L3) : l3;
}

static bool holds(const struct holders *holders)
{
    return holders->modules || holders->l3s;
}

// PLACE_DRAM if no cache answers.
static enum place answering_cache(const struct module *module, const struct holders *found)
{
    if (holds(&found[OWN_AGENT]))
        return place_under_own_agent(&found[OWN_AGENT]);
    bool remote = !holds(&found[OWN_SOCKET]);
    const struct holders *holders = &found[remote ? OTHER_SOCKET : OWN_SOCKET];
    if (!holds(holders))
        return PLACE_DRAM;
    enum place place = place_under_other_agent(holders, remote ? PLACE_REMOTE_L3 : PLACE_OTHER_L3);
    if (holders->dirty_module || holders->dirty_l3)
        return place;
    // A part with no code for such a transfer does not make it, and no socket is snooped for a line known to be shared.
    bool shared = holders->modules && !holders->exclusive;
    if (!(module->kind->sources.coded_places & place_bit(place)) ||
        (remote && (shared || chance_percent(HOME_ANSWERS_FIRST))))
        return PLACE_DRAM;
    return place;
}

struct outcome uncore_request(struct module *module, uint32_t line, enum intent intent, unsigned *state)
{
    struct agent *agent = module->agent;
    struct holders found[DISTANCE_COUNT] = {0};
    const struct holders *own = &found[OWN_AGENT];
    enum place place = PLACE_DRAM;
    bool shared = false;
    if (directory[line] & ~module->directory_bit || module_count > MODULE_BITS) {
        snoop_modules(module, line, intent, found);
        snoop_l3s(agent, line, intent, found);
        place = answering_cache(module, found);
        shared = intent == INTENT_READ && (own->modules || holds(&found[OWN_SOCKET]) || holds(&found[OTHER_SOCKET]));
    }
    *state = (shared ? WAY_SHARED : 0) | (place == PLACE_DRAM ? 0 : WAY_REUSED);
    directory[line] |= module->directory_bit;

    // A non-inclusive L3 keeps a line that modules share, and hands over one that they do not.
    if (agent->inclusive || (shared && holds(own))) {
        keep_in_l3(agent, line, own->dirty_module && intent == INTENT_READ ? WAY_DIRTY : 0);
    } else if (own->l3s) {
        *state |= own->dirty_l3 ? WAY_DIRTY : 0;
        invalidate_l3(agent, line);
    }
    if (place == PLACE_DRAM)
        return memory_read(module, line, shared);
    return (struct outcome){(uint8_t)place, 0, (uint16_t)module->kind->latencies[place]};
}

struct outcome uncore_upgrade(struct module *module, uint32_t line)
{
    struct holders found[DISTANCE_COUNT] = {0};
    snoop_modules(module, line, INTENT_OWN, found);
    snoop_l3s(module->agent, line, INTENT_OWN, found);
    if (!module->agent->inclusive && found[OWN_AGENT].l3s)
        invalidate_l3(module->agent, line);
    enum place place = found[OWN_AGENT].modules ? PLACE_L3_SNOOP_CLEAN : PLACE_L3;
    return (struct outcome){(uint8_t)place, 0, (uint16_t)module->kind->latencies[place]};
}

// Under an inclusive L3, the bit that names a module outlives its clean copy.
void uncore_take_victim(struct module *module, uint32_t line, unsigned state)
{
    struct agent *agent = module->agent;
    bool dirty = state & WAY_DIRTY;
    if (dirty || (!agent->inclusive && !chance_percent(state & WAY_REUSED ? LIVE_LINE_DROPPED : DEAD_LINE_DROPPED)))
        keep_in_l3(agent, line, state);
    if (dirty || !(directory[line] & agent->directory_bit) || (!agent->inclusive && !chance_percent(SILENT_EVICTION)))
        forget_module(module, line);
}

void uncore_flush(uint32_t line)
{
    struct suspects suspects = suspects_of(line);
    for (struct module *module; (module = next_suspect(&suspects));)
        invalidate_module(module, line);
    for (uint64_t bits = directory[line] >> MODULE_BITS; bits; bits &= bits - 1)
        invalidate_l3(l3_agents[__builtin_ctzll(bits)], line);
}

static void flush_cache(const struct cache *cache)
{
    for (size_t slot = 0; slot < (size_t)cache->set_count * cache->stride; slot++)
        if (cache->tags[slot] != NO_LINE)
            uncore_flush(cache->tags[slot]);
}

void uncore_flush_socket(unsigned socket)
{
    for (unsigned i = 0; i < module_count; i++)
        if (modules[i]->agent->socket == socket)
            flush_cache(&modules[i]->l2);
    for (unsigned i = 0; i < l3_count; i++)
        if (l3_agents[i]->socket == socket)
            flush_cache(&l3_agents[i]->l3);
}
