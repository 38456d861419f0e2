/* The strings and their order are those of tools/perf/util/mem-events.c, so that output can be compared with perf's. */
#include "decoder/data_src.h"

#include "decoder/meaning.h"

static void describe_mask(struct text *text, uint64_t mask, const char *const names[], size_t count)
{
    if (mask)
        names_describe(text, mask, names, count, " or ");
    else
        text_add(text, "N/A");
}

static const char *operation_name(uint64_t data_src)
{
    static const char *const names[] = {"N/A", "LOAD", "STORE", "PFETCH", "EXEC"};
    return data_src & MEM_OP ? names[__builtin_ctzll(data_src)] : "No";
}

void data_src_describe_level(struct text *text, uint64_t data_src)
{
    static const char *const levels[] = {
        [LEVEL_L1] = "L1",
        [LEVEL_L2] = "L2",
        [LEVEL_L3] = "L3",
        [LEVEL_L4] = "L4",
        [LEVEL_L2_MHB] = "L2 MHB",
        [LEVEL_MSC] = "Memory-side Cache",
        [LEVEL_L0] = "L0",
        [LEVEL_UNC] = "Uncached",
        [LEVEL_CXL] = "CXL",
        [LEVEL_IO] = "I/O",
        [LEVEL_ANY_CACHE] = "Any cache",
        [LEVEL_LFB] = "LFB/MAB",
        [LEVEL_RAM] = "RAM",
        [LEVEL_PMEM] = "PMEM",
        [LEVEL_NA] = NULL,
    };
    static const char *const hops[8] = {NULL, "core, same node", "node, same socket", "socket, same board", "board"};
    static const char *const locations[] = {
        "L1",
        "LFB/MAB",
        "L2",
        "L3",
        "Local RAM",
        "Remote RAM (1 hop)",
        "Remote RAM (2 hops)",
        "Remote Cache (1 hop)",
        "Remote Cache (2 hops)",
        "I/O",
        "Uncached",
    };

    const char *level = levels[data_src_level(data_src)];
    if (level) {
        const char *distance = hops[bits(data_src, 45, 43)];
        if (data_src & MEM_REMOTE)
            text_add(text, "Remote ");
        if (distance)
            text_add(text, "%s ", distance);
        text_add(text, "%s", level);
    } else {
        describe_mask(text, data_src_locations(data_src), locations, COUNT_OF(locations));
    }
    if ((level || data_src_locations(data_src)) && (data_src & (MEM_LVL_HIT | MEM_LVL_MISS)))
        text_add(text, data_src & MEM_LVL_HIT ? " hit" : " miss");
}

void data_src_describe_snoop(struct text *text, uint64_t data_src)
{
    static const char *const names[] = {"N/A", "None", "Hit", "Miss", "HitM", "Fwd", "Peer"};
    describe_mask(text, bits(data_src, 23, 19) | bits(data_src, 39, 38) << 5, names, COUNT_OF(names));
}

static void describe_tlb(struct text *text, uint64_t data_src)
{
    static const char *const names[] = {"N/A", "L1", "L2", "Walker", "Fault"};
    describe_mask(text, bits(data_src, 26, 26) | bits(data_src, 32, 29) << 1, names, COUNT_OF(names));
    text_add(text, "%s%s", data_src & MEM_TLB_HIT ? " hit" : "", data_src & MEM_TLB_MISS ? " miss" : "");
}

static void describe_blocking(struct text *text, uint64_t data_src)
{
    if ((data_src & MEM_BLK_NA) || !(data_src & (MEM_BLK_DATA | MEM_BLK_ADDR)))
        text_add(text, " N/A");
    else
        text_add(text, "%s%s", data_src & MEM_BLK_DATA ? " Data" : "", data_src & MEM_BLK_ADDR ? " Addr" : "");
}

static void describe_region(struct text *text, unsigned region)
{
    static const char *const names[] = {
        "N/A",
        "N/A",
        "Local-shared-cache",
        "Local-non-shared-cache",
        "Other-IO",
        "Other-shared-cache",
        "Other-non-shared-cache",
        "MMIO",
    };
    if (region < COUNT_OF(names))
        text_add(text, "|Region %s", names[region]);
    else
        text_add(text, "|Region Mem-%zu", region - COUNT_OF(names));
}

void data_src_describe(struct text *text, uint64_t data_src)
{
    text_add(text, "|OP %s|LVL ", operation_name(data_src));
    data_src_describe_level(text, data_src);
    text_add(text, "|SNP ");
    data_src_describe_snoop(text, data_src);
    text_add(text, "|TLB ");
    describe_tlb(text, data_src);
    text_add(text, "|LCK %s|BLK ", data_src & MEM_LOCK_NA ? "N/A" : data_src & MEM_LOCKED ? "Yes" : "No");
    describe_blocking(text, data_src);
    if (data_src_region(data_src))
        describe_region(text, data_src_region(data_src));
}
