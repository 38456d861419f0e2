/* What a data-source word says, in physical terms that hold for every core. */
#pragma once

#include "lib/text.h"

#include <stdbool.h>
#include <stdint.h>

enum operation { OPERATION_LOAD, OPERATION_STORE };

/* Where an access found its line, seen from the sampling core. Each is one bit, so that sets are masks. */
enum place {
    PLACE_L0 = 1 << 0,              /* only on cores with two first-level caches */
    PLACE_L1 = 1 << 1,              /* elsewhere, the first level */
    PLACE_LFB = 1 << 2,             /* on its way to L1 */
    PLACE_L2 = 1 << 3,              /* the own L2, no other core involved */
    PLACE_L2_MHB = 1 << 4,          /* on its way to L2 */
    PLACE_L2_PREFETCH = 1 << 5,     /* being fetched by an L2 prefetch */
    PLACE_MODULE_PREFETCH = 1 << 6, /* being fetched by a prefetch of another core on the same L2 */
    PLACE_MODULE = 1 << 7,          /* another core on the same L2 */
    PLACE_L3 = 1 << 8,              /* the own L3 gave the data */
    PLACE_PEER = 1 << 9,            /* another L2 under the same L3: the snoop hit */
    PLACE_OTHER_IO = 1 << 10,       /* an I/O agent's cache */
    PLACE_OTHER_L3 = 1 << 11,       /* the L3 of another caching agent of this socket */
    PLACE_OTHER_PEER = 1 << 12,     /* a core's cache under such an agent, or outside every L3 */
    PLACE_REMOTE_L3 = 1 << 13,      /* the L3 of another socket */
    PLACE_REMOTE_PEER = 1 << 14,    /* a core's cache in another socket */
    PLACE_L4 = 1 << 15,             /* eDRAM */
    PLACE_MSC = 1 << 16,            /* the memory-side cache */
    PLACE_DRAM = 1 << 17,
    PLACE_REMOTE_DRAM = 1 << 18,
    PLACE_PMEM = 1 << 19,
    PLACE_REMOTE_PMEM = 1 << 20,
    PLACE_UC = 1 << 21, /* RAM mapped uncacheable */
    PLACE_MMIO = 1 << 22,
    PLACE_ANY = (1 << 23) - 1,
};

/* Sets of places, from the core outwards. */
enum {
    PLACES_FIRST_LEVEL = PLACE_L0 | PLACE_L1,
    PLACES_FILLING_L2 = PLACE_L2_MHB | PLACE_L2_PREFETCH | PLACE_MODULE_PREFETCH,
    PLACES_OTHER_AGENT = PLACE_OTHER_IO | PLACE_OTHER_L3 | PLACE_OTHER_PEER,
    PLACES_REMOTE_CACHE = PLACE_REMOTE_L3 | PLACE_REMOTE_PEER,
    PLACES_LOCAL_MEMORY = PLACE_L4 | PLACE_MSC | PLACE_DRAM | PLACE_PMEM,
    PLACES_REMOTE_MEMORY = PLACE_REMOTE_DRAM | PLACE_REMOTE_PMEM,
    PLACES_UNCACHED = PLACE_UC | PLACE_MMIO,
    PLACES_BEYOND_L3 =
        PLACES_OTHER_AGENT | PLACES_REMOTE_CACHE | PLACES_LOCAL_MEMORY | PLACES_REMOTE_MEMORY | PLACES_UNCACHED,
    PLACES_BEYOND_L2 = PLACE_L3 | PLACE_PEER | PLACES_BEYOND_L3,
    PLACES_BEYOND_L1 = PLACE_ANY & ~PLACES_FIRST_LEVEL,
};

enum snoop {
    SNOOP_NONE = 1 << 0,  /* none was needed */
    SNOOP_MISS = 1 << 1,  /* one was sent and found no copy */
    SNOOP_CLEAN = 1 << 2, /* it found a clean copy, forwarded or not */
    SNOOP_DIRTY = 1 << 3, /* it found a modified copy */
    SNOOP_ANY = (1 << 4) - 1,
    SNOOP_NO_COPY = SNOOP_NONE | SNOOP_MISS,
    SNOOP_HIT = SNOOP_CLEAN | SNOOP_DIRTY,
    SNOOP_NOT_DIRTY = SNOOP_ANY & ~SNOOP_DIRTY,
};

enum { REGION_ANY = 0xff };

enum access_flag {
    FLAG_LOCKED = 1 << 0,
    FLAG_STLB_MISS = 1 << 1,
    FLAG_BLOCK_DATA = 1 << 2,
    FLAG_BLOCK_ADDRESS = 1 << 3,
};

/* A set of physical outcomes: any of the places, with any of the snoop results, in any of the regions. */
struct source {
    uint32_t places;
    uint8_t snoops;  /* SNOOP_ANY where nothing is said */
    uint8_t regions; /* bit n: memory region n; REGION_ANY where nothing is said */
};

/* An initializer for a source in any region. */
/* clang-format off */
#define SOURCE(places, snoops) {(places), (snoops), REGION_ANY}
/* clang-format on */

static inline bool sources_overlap(struct source a, struct source b)
{
    return (a.places & b.places) && (a.snoops & b.snoops) && (a.regions & b.regions);
}

enum certainty {
    CERTAINTY_KNOWN,    /* `source` holds every outcome for which this code is the core's most exact one */
    CERTAINTY_UNKNOWN,  /* "origin unknown": says nothing */
    CERTAINTY_RESERVED, /* no valid word looks like this: false of every outcome */
    CERTAINTY_UNJUDGED, /* a reading has no row for it */
};

struct meaning {
    enum certainty certainty;
    enum operation operation;
    struct source source;
    uint8_t flags; /* enum access_flag */
};

/* Names without spaces, for logs: "l3:none|miss", "dram:region1", "not-l0|l1", "l1+locked". */
void source_describe(struct text *text, struct source source);
void meaning_describe(struct text *text, const struct meaning *meaning);
void flags_describe(struct text *text, uint8_t flags);

/* The names of the bits that are set, lowest first. */
void names_describe(struct text *text, uint64_t mask, const char *const names[], size_t count, const char *separator);
