#include "qemu/spec/place.h"

static const char *const names[PLACE_COUNT] = {
    [PLACE_L0] = "l0",
    [PLACE_L1] = "l1",
    [PLACE_FILL_BUFFER] = "fill-buffer",
    [PLACE_L2] = "l2",
    [PLACE_MODULE_MISS] = "module-miss",
    [PLACE_MODULE_CLEAN] = "module-clean",
    [PLACE_MODULE_DIRTY] = "module-dirty",
    [PLACE_L2_IN_FLIGHT] = "l2-in-flight",
    [PLACE_L3] = "l3",
    [PLACE_L3_SNOOP_MISS] = "l3-snoop-miss",
    [PLACE_L3_SNOOP_CLEAN] = "l3-snoop-clean",
    [PLACE_PEER_CLEAN] = "peer-clean",
    [PLACE_PEER_DIRTY] = "peer-dirty",
    [PLACE_OTHER_L3] = "other-l3",
    [PLACE_OTHER_CLEAN] = "other-clean",
    [PLACE_OTHER_L3_DIRTY] = "other-l3-dirty",
    [PLACE_OTHER_DIRTY] = "other-dirty",
    [PLACE_REMOTE_L3] = "remote-l3",
    [PLACE_REMOTE_CLEAN] = "remote-clean",
    [PLACE_REMOTE_L3_DIRTY] = "remote-l3-dirty",
    [PLACE_REMOTE_DIRTY] = "remote-dirty",
    [PLACE_L4] = "l4",
    [PLACE_MEMORY_SIDE_CACHE] = "memory-side-cache",
    [PLACE_DRAM] = "dram",
    [PLACE_DRAM_SHARED] = "dram-shared",
    [PLACE_CLUSTER_DRAM] = "cluster-dram",
    [PLACE_REMOTE_DRAM] = "remote-dram",
    [PLACE_REMOTE_DRAM_SHARED] = "remote-dram-shared",
    [PLACE_PMEM] = "pmem",
    [PLACE_REMOTE_PMEM] = "remote-pmem",
    [PLACE_UNCACHED] = "uncached",
    [PLACE_MMIO] = "mmio",
    [PLACE_UNKNOWN] = "unknown",
};

static enum place find_place(struct settings *settings, const char *name)
{
    for (enum place place = 0; place < PLACE_COUNT; place++)
        if (g_strcmp0(name, names[place]) == 0)
            return place;
    settings_refuse(settings, "there is no place called '%s'", name);
    return PLACE_UNKNOWN;
}

uint64_t place_parse(struct settings *settings, const char *text)
{
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    enum place first = find_place(settings, ends[0]);
    enum place last = ends[1] ? find_place(settings, ends[1]) : first;
    if (last < first)
        settings_refuse(settings, "the range '%s' runs backwards", text);
    return 2 * place_bit(last) - place_bit(first);
}

void place_table_read(struct settings *settings, const char *section, const char *values[PLACE_COUNT])
{
    uint64_t given = 0;
    g_auto(GStrv) keys = settings_keys(settings, section);
    for (char **key = keys; *key; key++) {
        uint64_t places = strchr(*key, ':') ? 0 : place_parse(settings, *key) & ~given;
        for (enum place place = 0; place < PLACE_COUNT; place++)
            if (places & place_bit(place))
                values[place] = settings_text(settings, section, *key);
        given |= places;
    }
}
