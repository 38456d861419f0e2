// The CPUID leaves of one kind of core. The model takes its topology, cache geometry and PMU shape from them alone,
// whether a machine file or a dump supplied them.
#pragma once

#include "qemu/spec/settings.h"

enum leaf_number {
    LEAF_VENDOR = 0,
    LEAF_FEATURES = 1,
    LEAF_CACHES = 4,
    LEAF_MORE_FEATURES = 7,
    LEAF_PMU = 0xA,
    LEAF_TOPOLOGY = 0xB,
    LEAF_CRYSTAL = 0x15,
    LEAF_FREQUENCY = 0x16,
    LEAF_CORE_TYPE = 0x1A,
    LEAF_LBR = 0x1C,
    LEAF_FULL_TOPOLOGY = 0x1F,
    LEAF_PMU_EXTENSION = 0x23,
};
#define LEAF_EXTENDED_FEATURES 0x80000001U
#define LEAF_BRAND             0x80000002U

struct leaf {
    uint32_t number, subleaf;
    uint32_t eax, ebx, ecx, edx;
};

struct geometry {
    uint32_t sets; // zero if there is no such cache
    unsigned ways;
    unsigned id_shift; // CPUs share it when their APIC IDs agree above this bit
    bool inclusive;
};

// A list of struct leaf, from the `cpuid.LEAF[.SUBLEAF]` keys of the section. Unless these include them, the cache,
// topology and brand leaves are made from the `l1` to `l4`, `topology` and `brand` keys.
GArray *leaves_read(struct settings *settings, const char *section);

// NULL if it is not listed.
const struct leaf *leaves_find(const GArray *leaves, uint32_t number, uint32_t subleaf);
// All zero if it is not listed.
struct leaf leaves_get(const GArray *leaves, uint32_t number, uint32_t subleaf);

struct geometry leaves_data_cache(const GArray *leaves, unsigned level);
unsigned leaves_thread_shift(const GArray *leaves);
unsigned leaves_socket_shift(const GArray *leaves);

// "SIZE/WAYS[/APIC IDS THAT SHARE IT[/inclusive]]", with the size in K or M. No text means no cache.
struct geometry geometry_parse(struct settings *settings, const char *text);
