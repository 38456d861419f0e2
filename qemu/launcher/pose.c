#include "qemu/launcher/pose.h"

#include "qemu/launcher/command.h"
#include "qemu/launcher/dump.h"
#include "qemu/launcher/machine_file.h"

enum { MSR_MICROCODE = 0x8B, MSR_PREFETCH_CONTROL = 0x1A4, MSR_CAPABILITIES = 0x345 };

// Of each kind of core, enough to show every distance between two CPUs. Only a socket's first core keeps its sibling.
enum { SOCKETS_KEPT = 2, L3S_KEPT = 2, MODULES_KEPT = 3, CORES_KEPT = 2, THREADS_KEPT = 2, KIND_LIMIT = 4 };

static const struct dumped_cpu *cpu_of(const GArray *dump, unsigned index)
{
    return &g_array_index(dump, struct dumped_cpu, index);
}

// Family and model as the SDM writes them, such as 06_8F.
static char *model_of(const struct dumped_cpu *cpu)
{
    uint32_t signature = leaves_get(cpu->leaves, LEAF_FEATURES, 0).eax;
    return g_strdup_printf("%02X_%02X", (signature >> 8 & 0xF) + (signature >> 20 & 0xFF),
                           (signature >> 4 & 0xF) | (signature >> 12 & 0xF0));
}

static bool lists_model(GKeyFile *file, const char *model)
{
    g_auto(GStrv) models = settings_words(settings_text(&(struct settings){.file = file}, "machine", "models"));
    return g_strv_contains((const char *const *)models, model);
}

static char *machine_for(const char *model)
{
    g_auto(GStrv) names = machine_file_names();
    for (char **name = names; *name; name++) {
        g_autoptr(GKeyFile) file = machine_file_load(*name, NULL);
        if (file && lists_model(file, model))
            return g_strdup(*name);
    }
    return NULL;
}

// The kind with the same core type and native model; else with the same type; else the first.
static char *likest_kind(struct settings *settings, uint32_t core_type)
{
    g_auto(GStrv) names = settings_words(settings_required(settings, "machine", "kinds"));
    char *best = NULL;
    int best_likeness = -1;
    for (char **name = names; *name; name++) {
        g_autofree char *section = g_strconcat("kind ", *name, NULL);
        const char *leaf = settings_text(settings, section, "cpuid.1a");
        uint64_t difference = (leaf ? g_ascii_strtoull(leaf, NULL, 0) : 0) ^ core_type;
        int likeness = !difference + !(difference >> 24);
        if (likeness > best_likeness) {
            g_free(best);
            best = g_steal_pointer(&section);
            best_likeness = likeness;
        }
    }
    return best;
}

static bool same_kind(const struct dumped_cpu *first, const struct dumped_cpu *second)
{
    return leaves_get(first->leaves, LEAF_CORE_TYPE, 0).eax == leaves_get(second->leaves, LEAF_CORE_TYPE, 0).eax &&
           !leaves_data_cache(first->leaves, 3).sets == !leaves_data_cache(second->leaves, 3).sets;
}

// QEMU needs an ID of 0, which a dump of only some CPUs may lack. XOR makes one, and keeps what each CPU shares.
static char *kept_apic_ids(const GArray *dump, const struct dumped_cpu *example)
{
    enum { LEVELS = 5 };
    static const unsigned kept[LEVELS] = {SOCKETS_KEPT, L3S_KEPT, MODULES_KEPT, CORES_KEPT, THREADS_KEPT};
    struct geometry l3 = leaves_data_cache(example->leaves, 3);
    unsigned socket_shift = leaves_socket_shift(example->leaves), numbers[LEVELS] = {0};
    const unsigned shifts[LEVELS] = {socket_shift, l3.sets ? l3.id_shift : socket_shift,
                                     leaves_data_cache(example->leaves, 2).id_shift,
                                     leaves_thread_shift(example->leaves), 0};
    GString *ids = g_string_new(NULL);
    uint32_t previous = example->apic_id;
    for (unsigned i = 0; i < dump->len; i++) {
        if (!same_kind(cpu_of(dump, i), example))
            continue;
        uint32_t id = cpu_of(dump, i)->apic_id;
        bool changed = false, keep = true;
        for (unsigned level = 0; level < LEVELS; level++) {
            bool differs = (id ^ previous) >> shifts[level];
            numbers[level] = changed ? 0 : numbers[level] + differs;
            changed |= differs;
            keep &= numbers[level] < kept[level];
        }
        if (keep && (changed || !ids->len) && (!numbers[4] || !(numbers[1] | numbers[2] | numbers[3])))
            g_string_append_printf(ids, "%u ", id ^ cpu_of(dump, 0)->apic_id);
        previous = id;
    }
    return g_string_free(ids, FALSE);
}

static void copy_keys(GKeyFile *file, const char *from, const char *to)
{
    g_auto(GStrv) keys = g_key_file_get_keys(file, from, NULL, NULL);
    for (char **key = keys; key && *key; key++) {
        g_autofree char *value = g_key_file_get_value(file, from, *key, NULL);
        g_key_file_set_value(file, to, *key, value);
    }
}

static void add_kind(GKeyFile *file, const GArray *dump, const struct dumped_cpu *example, const char *section)
{
    g_autofree char *like =
        likest_kind(&(struct settings){.file = file}, leaves_get(example->leaves, LEAF_CORE_TYPE, 0).eax);
    g_autofree char *ids = kept_apic_ids(dump, example);
    g_key_file_set_value(file, section, "like", like ? like : "");
    g_key_file_set_value(file, section, "apic-ids", ids);
    for (unsigned i = 0; i < example->leaves->len; i++) {
        const struct leaf *leaf = &g_array_index(example->leaves, struct leaf, i);
        g_autofree char *key = g_strdup_printf("cpuid.%x.%x", leaf->number, leaf->subleaf);
        g_autofree char *value = g_strdup_printf("%#x %#x %#x %#x", leaf->eax, leaf->ebx, leaf->ecx, leaf->edx);
        g_key_file_set_value(file, section, key, value);
    }
    uint64_t value;
    if (dump_find_msr(dump, example, MSR_PREFETCH_CONTROL, &value))
        g_key_file_set_uint64(file, section, "prefetcher:at-reset", value);
}

static gboolean pose(GKeyFile *file, const GArray *dump, const char *model, GError **error)
{
    g_autofree char *differences = g_strconcat("model ", model, NULL);
    g_autoptr(GString) kinds = g_string_new(NULL);
    const struct dumped_cpu *examples[KIND_LIMIT];
    unsigned kind_count = 0;
    for (unsigned i = 0; i < dump->len; i++) {
        unsigned kind = 0;
        while (kind < kind_count && !same_kind(cpu_of(dump, i), examples[kind]))
            kind++;
        if (kind < kind_count)
            continue;
        if (kind_count == KIND_LIMIT)
            return refuse(error, "it has more than %d kinds of core", KIND_LIMIT);
        examples[kind_count++] = cpu_of(dump, i);
        g_autofree char *section = g_strdup_printf("kind dumped-%u", kind);
        add_kind(file, dump, examples[kind], section);
        copy_keys(file, differences, section);
        g_string_append_printf(kinds, "dumped-%u ", kind);
    }
    copy_keys(file, differences, "machine");
    g_key_file_set_value(file, "machine", "kinds", kinds->str);
    // A dump says nothing of memory, and its APIC IDs already span the sockets.
    static const char *const cleared[] = {"sockets", "cluster-id-bits", "persistent-mib", "expander"};
    for (size_t i = 0; i < G_N_ELEMENTS(cleared); i++)
        g_key_file_set_value(file, "machine", cleared[i], "");
    uint64_t value;
    if (dump_find_msr(dump, cpu_of(dump, 0), MSR_MICROCODE, &value))
        g_key_file_set_uint64(file, "machine", "microcode", value >> 32);
    if (dump_find_msr(dump, cpu_of(dump, 0), MSR_CAPABILITIES, &value))
        g_key_file_set_uint64(file, "machine", "perf-capabilities", value);
    return TRUE;
}

static gboolean check_part(const struct dumped_cpu *cpu, GError **error)
{
    enum { GENU = 0x756E6547 };
    if (leaves_get(cpu->leaves, LEAF_VENDOR, 0).ebx != GENU)
        return refuse(error, "it is not of an Intel CPU");
    if (!leaves_find(cpu->leaves, LEAF_CACHES, 0) || !(leaves_get(cpu->leaves, LEAF_PMU, 0).eax & 0xFF))
        return refuse(error, "it shows no caches (leaf 4) or no PMU (leaf 0xA), as in a guest that is given none");
    return TRUE;
}

GKeyFile *pose_load(const char *machine_name, const GArray *dump, GError **error)
{
    if (!check_part(cpu_of(dump, 0), error))
        return NULL;
    g_autofree char *model = model_of(cpu_of(dump, 0));
    g_autofree char *fitting = machine_for(model);
    if (!machine_name && !fitting) {
        refuse(error, "no machine models an Intel %s; --machine NAME lends it the PMU of another", model);
        return NULL;
    }
    g_autoptr(GKeyFile) file = machine_file_load(machine_name ? machine_name : fitting, error);
    if (file && fitting && !lists_model(file, model))
        g_printerr("%s: the machine for an Intel %s is %s; with %s, tests may fail\n", g_get_prgname(), model, fitting,
                   machine_name);
    return file && pose(file, dump, model, error) ? g_steal_pointer(&file) : NULL;
}
