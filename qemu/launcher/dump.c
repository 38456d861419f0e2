#include "qemu/launcher/dump.h"

#include "qemu/launcher/command.h"

#include <errno.h>
#include <stdio.h>

enum { SIZE_LIMIT = 64 << 20, VALUES_A_CPU_LIMIT = 1024 };

static void clear_cpu(void *element)
{
    struct dumped_cpu *cpu = element;
    g_array_unref(cpu->leaves);
    g_array_unref(cpu->msrs);
}

static uint64_t field(const GMatchInfo *match, int number)
{
    g_autofree char *digits = g_match_info_fetch(match, number);
    return g_ascii_strtoull(digits, NULL, 16);
}

// Leaf 0 opens a CPU.
static gboolean add_line(GArray *dump, const GMatchInfo *match, GError **error)
{
    enum { MSR_NUMBER = 7, MSR_VALUE };
    bool is_msr = g_match_info_get_match_count(match) > MSR_NUMBER;
    if (!is_msr && field(match, 1) == LEAF_VENDOR && field(match, 2) == 0) {
        struct dumped_cpu cpu = {0, g_array_new(FALSE, FALSE, sizeof(struct leaf)),
                                 g_array_new(FALSE, FALSE, sizeof(struct dumped_msr))};
        g_array_append_val(dump, cpu);
    }
    if (!dump->len)
        return refuse(error, "it does not begin with leaf 0");
    struct dumped_cpu *cpu = &g_array_index(dump, struct dumped_cpu, dump->len - 1);
    if (cpu->leaves->len + cpu->msrs->len == VALUES_A_CPU_LIMIT)
        return refuse(error, "a CPU has more than %d leaves and MSRs", VALUES_A_CPU_LIMIT);
    if (is_msr) {
        struct dumped_msr msr = {(uint32_t)field(match, MSR_NUMBER), field(match, MSR_VALUE)};
        g_array_append_val(cpu->msrs, msr);
    } else {
        struct leaf leaf = {(uint32_t)field(match, 1), (uint32_t)field(match, 2), (uint32_t)field(match, 3),
                            (uint32_t)field(match, 4), (uint32_t)field(match, 5), (uint32_t)field(match, 6)};
        g_array_append_val(cpu->leaves, leaf);
    }
    return TRUE;
}

static int by_apic_id(const void *left, const void *right)
{
    uint32_t first = ((const struct dumped_cpu *)left)->apic_id, second = ((const struct dumped_cpu *)right)->apic_id;
    return (first > second) - (first < second);
}

static gboolean identify_cpus(GArray *dump, GError **error)
{
    if (!dump->len)
        return refuse(error, "it holds no CPUID leaves as `cpuid -r` prints them");
    // The extended leaves come last. A dump may leave them out, but then for every CPU.
    bool has_extended = leaves_find(g_array_index(dump, struct dumped_cpu, 0).leaves, LEAF_EXTENDED_FEATURES, 0);
    for (unsigned i = 0; i < dump->len; i++) {
        struct dumped_cpu *cpu = &g_array_index(dump, struct dumped_cpu, i);
        const struct leaf *features = leaves_find(cpu->leaves, LEAF_FEATURES, 0);
        const struct leaf *topology = leaves_find(cpu->leaves, LEAF_TOPOLOGY, 0);
        if (!features || (has_extended && !leaves_find(cpu->leaves, LEAF_EXTENDED_FEATURES, 0)))
            return refuse(error, "the leaves of CPU %u stop short", i);
        cpu->apic_id = topology && topology->ebx ? topology->edx : features->ebx >> 24;
    }
    g_array_sort(dump, by_apic_id);
    return TRUE;
}

GArray *dump_parse(const char *text, size_t size, GError **error)
{
#define WORD "0x([[:xdigit:]]{8})"
    g_autoptr(GRegex) line =
        g_regex_new(WORD "[ \t]+0x([[:xdigit:]]{1,8}):[ \t]+eax=" WORD "[ \t]+ebx=" WORD "[ \t]+ecx=" WORD
                         "[ \t]+edx=" WORD "|msr[ \t]+" WORD ":[ \t]+0x([[:xdigit:]]{16})",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GArray) dump = g_array_new(FALSE, FALSE, sizeof(struct dumped_cpu));
    g_array_set_clear_func(dump, clear_cpu);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(line, text, (gssize)size, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        if (!add_line(dump, match, error))
            return NULL;
    return identify_cpus(dump, error) ? g_steal_pointer(&dump) : NULL;
}

GArray *dump_load(const char *path, GError **error)
{
    FILE *file = fopen(path, "rbe");
    char *text = g_malloc(SIZE_LIMIT + 1);
    size_t size = file ? fread(text, 1, SIZE_LIMIT + 1, file) : 0;
    GArray *dump = NULL;
    if (!file || ferror(file))
        refuse(error, "%s", g_strerror(errno));
    else if (size > SIZE_LIMIT)
        refuse(error, "it is larger than %d MiB", SIZE_LIMIT >> 20);
    else
        dump = dump_parse(text, size, error);
    if (file)
        fclose(file);
    g_free(text);
    return dump;
}

static bool find_own_msr(const struct dumped_cpu *cpu, uint32_t number, uint64_t *value)
{
    for (unsigned i = 0; i < cpu->msrs->len; i++) {
        if (g_array_index(cpu->msrs, struct dumped_msr, i).number == number) {
            *value = g_array_index(cpu->msrs, struct dumped_msr, i).value;
            return true;
        }
    }
    return false;
}

bool dump_find_msr(const GArray *dump, const struct dumped_cpu *cpu, uint32_t number, uint64_t *value)
{
    bool found = find_own_msr(cpu, number, value);
    for (unsigned i = 0; i < dump->len && !found; i++)
        found = find_own_msr(&g_array_index(dump, struct dumped_cpu, i), number, value);
    return found;
}
