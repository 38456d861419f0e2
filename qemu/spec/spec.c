#include "qemu/spec/spec.h"

#include "qemu/spec/cpus.h"

#define MIB (UINT64_C(1) << 20)
#define GIB (UINT64_C(1) << 30)

// QEMU's q35 keeps all RAM below 4 GiB up to this much, and otherwise 2 GiB of it.
#define Q35_UNSPLIT_LIMIT UINT64_C(0xB0000000)

static void add_range(struct spec *spec, struct settings *settings, struct memory_range range)
{
    const char *key = spec->nodes[range.node].has_cpus ? "regions" : "expander-regions";
    g_auto(GStrv) regions = settings_words(settings_text(settings, "machine", key));
    if (g_strv_length(regions) == 2) {
        spec->has_regions = true;
        range.local_region = settings_parse_number(settings, regions[0]) & 7;
        range.remote_region = settings_parse_number(settings, regions[1]) & 7;
    }
    if (spec->range_count == RANGE_LIMIT)
        settings_refuse(settings, "the machine has more than %d ranges of memory", RANGE_LIMIT);
    else if (range.bytes)
        spec->ranges[spec->range_count++] = range;
}

// Nodes take equal shares of RAM in turn. Returns the end of RAM above 4 GiB.
static uint64_t lay_out_ram(struct spec *spec, struct settings *settings)
{
    uint64_t low_end = spec->ram_bytes < Q35_UNSPLIT_LIMIT ? spec->ram_bytes : 2 * GIB;
    uint64_t share = spec->ram_bytes / spec->node_count / (2 * MIB) * (2 * MIB);
    if (share < 8 * MIB || spec->ram_bytes > 128 * GIB)
        settings_refuse(settings, "the model takes from 8 MiB of RAM a node to 128 GiB in all");
    for (unsigned node = 0; node < spec->node_count; node++) {
        uint64_t start = node * share;
        uint64_t end = node + 1 < spec->node_count ? start + share : spec->ram_bytes;
        uint64_t split = CLAMP(low_end, start, end);
        spec->nodes[node].bytes = end - start;
        add_range(spec, settings, (struct memory_range){.base = start, .bytes = split - start, .node = node});
        add_range(spec, settings,
                  (struct memory_range){.base = 4 * GIB + split - low_end, .bytes = end - split, .node = node});
    }
    return 4 * GIB + spec->ram_bytes - low_end;
}

static void read_memory(struct spec *spec, struct settings *settings)
{
    const char *expander = settings_text(settings, "machine", "expander");
    bool far = g_strcmp0(expander, "far") == 0;
    if (expander && !far && !g_str_equal(expander, "near"))
        settings_refuse(settings, "an expander is near or far, not '%s'", expander);
    if (expander && spec->node_count < RANGE_LIMIT)
        spec->nodes[spec->node_count++] = (struct node_spec){.socket = 0, .has_cpus = false, .far = far};
    spec->ram_bytes = settings_number(settings, "run", "memory-mib", 2048) * MIB;
    // QEMU's room for plugged memory starts at the next GiB. One more keeps it apart from the flash in the memory map.
    // Each socket's goes with its first node.
    uint64_t base = (lay_out_ram(spec, settings) + GIB - 1) / GIB * GIB + GIB;
    uint64_t bytes = settings_number(settings, "machine", "persistent-mib", 0) * MIB;
    for (unsigned node = 0; node < spec->node_count; node++) {
        if (!spec->nodes[node].has_cpus || (node && spec->nodes[node].socket == spec->nodes[node - 1].socket))
            continue;
        add_range(spec, settings,
                  (struct memory_range){.base = base, .bytes = bytes, .node = node, .persistent = true});
        base += bytes;
    }
    spec->memory_side_cache = geometry_parse(settings, settings_text(settings, "machine", "memory-side-cache"));
}

static uint64_t tsc_khz(struct settings *settings, const GArray *leaves)
{
    struct leaf crystal = leaves_get(leaves, LEAF_CRYSTAL, 0);
    if (crystal.eax && crystal.ebx && crystal.ecx)
        return (uint64_t)crystal.ecx * crystal.ebx / crystal.eax / 1000;
    uint64_t mhz = leaves_get(leaves, LEAF_FREQUENCY, 0).eax & 0xFFFF;
    return 1000 * (mhz ? mhz : settings_number(settings, "machine", "tsc-mhz", 2000));
}

const struct spec *spec_read(GKeyFile *file, GError **error)
{
    struct settings settings = {.file = file};
    g_autofree struct spec *spec = g_new0(struct spec, 1);
    spec->seed = settings_number(&settings, "run", "seed", 1);
    spec->faults = faults_parse(&settings, settings_text(&settings, "run", "faults"));
    spec->x2apic = settings_number(&settings, "run", "x2apic", 0);
    spec->late_caches = settings_number(&settings, "run", "late-caches", 0);
    spec->statistics = settings_number(&settings, "run", "statistics", 0);
    spec->records_path = g_key_file_get_string(file, "run", "records", NULL);
    cpus_read(spec, &settings);
    faults_check(&settings, spec->faults, spec->cpu_count);
    if (!settings.error) {
        read_memory(spec, &settings);
        spec->tsc_khz = tsc_khz(&settings, spec->cpus[0].kind->leaves);
        if (spec->tsc_khz < 100000)
            settings_refuse(&settings, "the TSC must run at 100 MHz or more");
    }
    if (!settings.error)
        return g_steal_pointer(&spec);
    g_propagate_error(error, settings.error);
    return NULL;
}
