#include "tests/linux/truth.h"

#include <glib.h>
#include <linux/perf_event.h>

/* Newer than Debian 12's header. */
enum { LEVEL_MEMORY_SIDE_CACHE = 6, LEVEL_L0 = 7 };

typedef union perf_mem_data_src source;

static bool hits(source word, unsigned level)
{
    return word.mem_lvl_num == level && (word.mem_lvl & PERF_MEM_LVL_HIT) && !word.mem_remote;
}

static bool is_dirty(source word)
{
    return word.mem_snoop & PERF_MEM_SNOOP_HITM;
}

/* Before Golden Cove a store has no level number. */
static bool is_first_level(source word)
{
    return hits(word, LEVEL_L0) || word.mem_lvl == (PERF_MEM_LVL_L1 | PERF_MEM_LVL_HIT);
}

static bool is_past_first_level(source word)
{
    return !is_first_level(word) && !(word.mem_lvl & PERF_MEM_LVL_NA);
}

/* Nehalem cannot tell. */
static bool is_locked(source word)
{
    return word.mem_lock;
}

static bool is_l2(source word)
{
    return hits(word, PERF_MEM_LVLNUM_L2) && !(word.mem_lock & PERF_MEM_LOCK_LOCKED);
}

static bool is_l3(source word)
{
    return hits(word, PERF_MEM_LVLNUM_L3) && !is_dirty(word);
}

/* A flush need not reach a cache that stands before the memory. */
static bool is_local_memory(source word)
{
    return hits(word, PERF_MEM_LVLNUM_RAM) || hits(word, LEVEL_MEMORY_SIDE_CACHE) || hits(word, PERF_MEM_LVLNUM_L4);
}

/* Up to Broadwell, Linux gives one of the two codes for remote DRAM the level number of L3. */
static bool is_remote_memory(source word)
{
    return word.mem_remote && !is_dirty(word) &&
           (word.mem_lvl_num == PERF_MEM_LVLNUM_RAM || (word.mem_lvl & PERF_MEM_LVL_REM_RAM1));
}

static bool is_dirty_in_peer(source word)
{
    return is_dirty(word) && hits(word, PERF_MEM_LVLNUM_L3);
}

static bool is_dirty_in_remote(source word)
{
    return is_dirty(word) && word.mem_remote;
}

static const struct {
    const char *pattern;
    bool (*holds)(source word);
} truths[] = {
    {"load.hot", is_first_level},
    {"load.locked", is_locked},
    {"load.l2", is_l2},
    {"load.l3", is_l3},
    {"load.flushed", is_local_memory},
    {"load.remote", is_remote_memory},
    {"load.peer-dirty", is_dirty_in_peer},
    {"load.remote-dirty", is_dirty_in_remote},
    {"store.hot", is_first_level},
    {"store.flushed", is_past_first_level},
};

bool is_true_of(const char *pattern, uint64_t data_src)
{
    source word = {.val = data_src};
    if (word.mem_op != (g_str_has_prefix(pattern, "store.") ? PERF_MEM_OP_STORE : PERF_MEM_OP_LOAD))
        return false;
    for (size_t index = 0; index < G_N_ELEMENTS(truths); index++)
        if (g_str_equal(pattern, truths[index].pattern))
            return truths[index].holds(word);
    return false;
}
