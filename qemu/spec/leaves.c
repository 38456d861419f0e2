// Field layouts: SDM vol. 2, CPUID.
#include "qemu/spec/leaves.h"

enum { LINE_BYTES = 64, WAY_LIMIT = 32, CACHE_LEVELS = 4 };
enum { DATA_CACHE = 1, INSTRUCTION_CACHE = 2, UNIFIED_CACHE = 3, SELF_INITIALISING = 0x100, INCLUSIVE = 2 };
enum { LEVEL_THREAD = 1, LEVEL_CORE = 2 };

const struct leaf *leaves_find(const GArray *leaves, uint32_t number, uint32_t subleaf)
{
    for (unsigned i = 0; i < leaves->len; i++) {
        const struct leaf *leaf = &g_array_index(leaves, struct leaf, i);
        if (leaf->number == number && leaf->subleaf == subleaf)
            return leaf;
    }
    return NULL;
}

struct leaf leaves_get(const GArray *leaves, uint32_t number, uint32_t subleaf)
{
    const struct leaf *leaf = leaves_find(leaves, number, subleaf);
    return leaf ? *leaf : (struct leaf){.number = number, .subleaf = subleaf};
}

static unsigned bits_for(uint64_t count)
{
    return count > 1 ? g_bit_storage(count - 1) : 0;
}

struct geometry leaves_data_cache(const GArray *leaves, unsigned level)
{
    const struct leaf *leaf;
    for (uint32_t subleaf = 0; (leaf = leaves_find(leaves, LEAF_CACHES, subleaf)); subleaf++) {
        if ((leaf->eax >> 5 & 7) != level || (leaf->eax & 0x1F) == INSTRUCTION_CACHE)
            continue;
        unsigned ways = (leaf->ebx >> 22) + 1;
        uint32_t lines = ways * ((leaf->ebx >> 12 & 0x3FF) + 1) * (leaf->ecx + 1);
        ways = MIN(ways, WAY_LIMIT);
        return (struct geometry){lines / ways, ways, bits_for((leaf->eax >> 14 & 0xFFF) + 1), leaf->edx & INCLUSIVE};
    }
    return (struct geometry){0};
}

unsigned leaves_thread_shift(const GArray *leaves)
{
    return leaves_get(leaves, LEAF_TOPOLOGY, 0).eax & 0x1F;
}

unsigned leaves_socket_shift(const GArray *leaves)
{
    const struct leaf *cores = leaves_find(leaves, LEAF_TOPOLOGY, 1);
    return cores ? cores->eax & 0x1F : bits_for(leaves_get(leaves, LEAF_FEATURES, 0).ebx >> 16 & 0xFF);
}

struct geometry geometry_parse(struct settings *settings, const char *text)
{
    if (!text)
        return (struct geometry){0};
    g_auto(GStrv) fields = g_strsplit(text, "/", 4);
    char *unit;
    uint64_t bytes = g_ascii_strtoull(fields[0], &unit, 10);
    bytes *= g_str_equal(unit, "K") ? 1 << 10 : g_str_equal(unit, "M") ? 1 << 20 : 0;
    uint64_t ways = fields[1] ? settings_parse_number(settings, fields[1]) : 0;
    if (!bytes || bytes > G_MAXINT32 || !ways || ways > WAY_LIMIT || bytes % (ways * LINE_BYTES)) {
        settings_refuse(settings, "'%s' is not a cache, such as 48K/12 or 8M/16/16/inclusive", text);
        return (struct geometry){0};
    }
    return (struct geometry){(uint32_t)(bytes / ways / LINE_BYTES), (unsigned)ways,
                             fields[2] ? bits_for(settings_parse_number(settings, fields[2])) : 0,
                             fields[2] && g_strcmp0(fields[3], "inclusive") == 0};
}

static void add_cache_leaf(GArray *leaves, uint32_t subleaf, unsigned type, unsigned level, struct geometry cache)
{
    uint32_t cores = MIN(64, 1U << (leaves_socket_shift(leaves) - leaves_thread_shift(leaves)));
    uint32_t eax = type | level << 5 | SELF_INITIALISING | ((1U << cache.id_shift) - 1) << 14 | (cores - 1) << 26;
    struct leaf leaf = {LEAF_CACHES,
                        subleaf,
                        eax,
                        (cache.ways - 1) << 22 | (LINE_BYTES - 1),
                        cache.sets - 1,
                        cache.inclusive ? INCLUSIVE : 0};
    g_array_append_val(leaves, leaf);
}

static void add_cache_leaves(struct settings *settings, const char *section, GArray *leaves)
{
    uint32_t subleaf = 0;
    for (unsigned level = 1; level <= CACHE_LEVELS; level++) {
        const char key[] = {'l', (char)('0' + level), 0};
        struct geometry cache = geometry_parse(settings, settings_text(settings, section, key));
        if (!cache.sets)
            continue;
        add_cache_leaf(leaves, subleaf++, level == 1 ? DATA_CACHE : UNIFIED_CACHE, level, cache);
        // Code is not modelled, but software expects to see its cache.
        if (level == 1)
            add_cache_leaf(leaves, subleaf++, INSTRUCTION_CACHE, 1, (struct geometry){64, 8, cache.id_shift, false});
    }
}

static void add_level_leaf(GArray *leaves, uint32_t number, uint32_t subleaf, uint32_t type, uint32_t shift)
{
    struct leaf leaf = {number, subleaf, shift, 1U << shift, type << 8 | subleaf, 0};
    g_array_append_val(leaves, leaf);
}

// "thread:1 core:3 module:7": each level, with the APIC ID bits that it and those before it take.
static void add_topology_leaves(struct settings *settings, const char *section, GArray *leaves)
{
    static const char *const types[] = {"", "thread", "core", "module", "tile", "die"};
    g_auto(GStrv) levels = settings_words(settings_text(settings, section, "topology"));
    for (uint32_t i = 0; levels[i]; i++) {
        g_auto(GStrv) fields = g_strsplit(levels[i], ":", 2);
        uint32_t type = LEVEL_THREAD;
        while (type < G_N_ELEMENTS(types) && !g_str_equal(fields[0], types[type]))
            type++;
        uint64_t shift = fields[1] ? settings_parse_number(settings, fields[1]) : G_MAXUINT64;
        if (type == G_N_ELEMENTS(types) || shift > 16) {
            settings_refuse(settings, "'%s' is not a level of the topology, such as core:7", levels[i]);
            return;
        }
        add_level_leaf(leaves, LEAF_FULL_TOPOLOGY, i, type, (uint32_t)shift);
        if (i == 0 || !levels[i + 1])
            add_level_leaf(leaves, LEAF_TOPOLOGY, i > 0, i == 0 ? LEVEL_THREAD : LEVEL_CORE, (uint32_t)shift);
    }
}

static void add_brand_leaves(const char *brand, GArray *leaves)
{
    uint32_t words[3][4] = {{0}};
    g_strlcpy((char *)words, brand, sizeof words);
    for (uint32_t i = 0; i < G_N_ELEMENTS(words); i++) {
        struct leaf leaf = {LEAF_BRAND + i, 0, words[i][0], words[i][1], words[i][2], words[i][3]};
        g_array_append_val(leaves, leaf);
    }
}

static void add_listed_leaf(struct settings *settings, const char *section, const char *key, GArray *leaves)
{
    g_auto(GStrv) name = g_strsplit(key, ".", 3);
    g_auto(GStrv) words = settings_words(settings_text(settings, section, key));
    if (!words[0])
        return;
    if (g_strv_length(words) != 4) {
        settings_refuse(settings, "%s takes four numbers: EAX, EBX, ECX and EDX", key);
        return;
    }
    struct leaf leaf = {(uint32_t)g_ascii_strtoull(name[1], NULL, 16),
                        name[2] ? (uint32_t)g_ascii_strtoull(name[2], NULL, 16) : 0,
                        (uint32_t)settings_parse_number(settings, words[0]),
                        (uint32_t)settings_parse_number(settings, words[1]),
                        (uint32_t)settings_parse_number(settings, words[2]),
                        (uint32_t)settings_parse_number(settings, words[3])};
    g_array_append_val(leaves, leaf);
}

GArray *leaves_read(struct settings *settings, const char *section)
{
    GArray *leaves = g_array_new(FALSE, FALSE, sizeof(struct leaf));
    // The first leaf listed is the one found, so a kind's own leaves hide the machine's.
    const char *const sections[] = {section, "machine"};
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        g_auto(GStrv) keys = settings_keys(settings, sections[i]);
        for (char **key = keys; *key; key++)
            if (g_str_has_prefix(*key, "cpuid."))
                add_listed_leaf(settings, sections[i], *key, leaves);
    }
    if (!leaves_find(leaves, LEAF_TOPOLOGY, 0))
        add_topology_leaves(settings, "machine", leaves);
    if (!leaves_find(leaves, LEAF_CACHES, 0))
        add_cache_leaves(settings, section, leaves);
    add_brand_leaves(settings_required(settings, "machine", "brand"), leaves);
    return leaves;
}
