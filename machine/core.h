/* The table of core designs: what to program on each, and what is known to be wrong with it. */
#pragma once

#include "decoder/variant.h"

struct event {
    uint64_t select;       /* event, umask and UMask2 as they stand in IA32_PERFEVTSELx; 0 if the core has none */
    uint16_t counters;     /* the general counters that can count it */
    uint32_t response_msr; /* 0, or the offcore-response or OMR register that filters it */
    uint64_t response;
};

/*
 * A counting event that counts once for each access of this operation that came from `source`; or, where `flag` is
 * not 0, for each that had that flag.
 */
struct witness_event {
    const char *name; /* after Intel's event lists */
    enum operation operation;
    struct source source;
    uint8_t flag;
    struct event event;
};

struct erratum {
    const char *names;
    uint32_t places; /* sources that it may falsify */
};

/* In these registers a set bit switches a prefetcher off. */
struct prefetcher_control {
    uint32_t msr;    /* 0 ends the list */
    uint64_t known;  /* documented for this core: they must stick */
    uint64_t probed; /* unconfirmed here: set each one alone, and do without those that fault */
};

enum { MAX_PREFETCHER_CONTROLS = 3 };

/* What a driver must do differently on some cores. */
enum quirk {
    /* Load sampling on counter n also needs IA32_PEBS_ENABLE bit 32+n (SDM vol. 3B, 18.9.4.2). */
    QUIRK_LOAD_LATENCY_ENABLE = 1 << 0,
    /* Store sampling also needs IA32_PEBS_ENABLE bit 63 (SDM vol. 3B, 18.9.4.3). */
    QUIRK_PRECISE_STORE = 1 << 1,
    /* Errata AAK100, AAP53 and BD53: counters 0 to 3 need a cleansing sequence before they are reprogrammed. */
    QUIRK_NEHALEM_COUNTERS = 1 << 2,
    /* Sources from L3 outwards are wrong until MSR 0x39C and the uncore's direct-to-core paths are set. */
    QUIRK_FAST_PATHS = 1 << 3,
    /* The latency word holds the instruction's latency in bits 15:0 and the cache's in bits 47:32. */
    QUIRK_SPLIT_LATENCY = 1 << 4,
    /* Errata BJ122, BV98 and HSD29: events 0xD0 to 0xD3 corrupt the sibling thread's counter of the same number. */
    QUIRK_SIBLING_COUNTERS = 1 << 5,
    /* Counter 3 may belong to TSX. Where CPUID says that it does, `struct pmu_features` already leaves it out. */
    QUIRK_TSX_COUNTER = 1 << 6,
};

/* Which last-branch records a PEBS record can carry. */
enum lbr_sort {
    LBR_NONE,
    LBR_MODEL_SPECIFIC, /* IA32_DEBUGCTL bit 0 and MSR_LBR_SELECT, 32 entries */
    LBR_ARCHITECTURAL,  /* IA32_LBR_CTL and IA32_LBR_DEPTH */
};

/* One core design in one sort of product: Skylake has a row for clients and another for servers. */
struct core {
    const char *name; /* the kind, such as "pnc" */
    const char *title;
    const char *variant;
    uint32_t core_type;          /* CPUID.1AH:EAX, on the designs that have been part of a hybrid */
    struct event sampled[2];     /* by enum operation: the event whose records carry a data source */
    uint16_t minimum_period[2];  /* by enum operation, on any of that event's counters */
    struct event auxiliary;      /* must count while loads are sampled */
    uint32_t quirks;             /* enum quirk */
    uint8_t usual_record_format; /* only ever assumed for a dump that lacks IA32_PERF_CAPABILITIES */
    uint32_t unlisted_l1_size;   /* where not 0, CPUID's first level is an L0 and this lies behind it */
    struct prefetcher_control prefetchers[MAX_PREFETCHER_CONTROLS];
    const struct witness_event *witnesses;
    size_t witness_count;
    const struct erratum *errata;
    size_t erratum_count;
};

enum { MAX_PRODUCT_MODELS = 6, MAX_PRODUCT_CORES = 3 };

enum product_trait {
    PRODUCT_SERVER = 1 << 0,
    PRODUCT_MEMORY_SIDE_CACHE = 1 << 1, /* CPUID does not list it */
    PRODUCT_UNCONFIRMED = 1 << 2,       /* neither Linux nor Intel's event lists say which core it has */
};

struct product {
    const char *name;
    uint8_t family, models[MAX_PRODUCT_MODELS];
    const struct core *cores[MAX_PRODUCT_CORES]; /* the P-core first; none if it has no data source */
    uint32_t traits;                             /* enum product_trait */
};

/* The family and model of CPUID.1:EAX, with their extensions. */
unsigned signature_family(uint32_t signature);
unsigned signature_model(uint32_t signature);

/* Intel's products alone. NULL for an unknown one, or past the last. */
const struct product *product_of(uint32_t signature);
const struct product *product_at(size_t index);

/* The product's core for that value of CPUID.1AH:EAX; NULL if the product has no data source. */
const struct core *product_core(const struct product *product, uint32_t core_type);

/* The core of that kind that suits the part best; NULL if no kind has that name. */
const struct core *core_named(const char *name, uint32_t signature);

static inline bool core_type_is_atom(uint32_t core_type)
{
    return core_type >> 24 == 0x20;
}
