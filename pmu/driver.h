/* What differs between PEBS through the debug store and architectural PEBS. */
#pragma once

#include "pmu/journal.h"
#include "pmu/pmu.h"

/* Linux's size. The buffer is aligned to it, and only its start is ever in the caches if it is drained often. */
enum { BUFFER_SIZE = 64 * 1024 };

/* One sampling counter and its buffer. */
struct recording {
    const struct cpu *cpu;
    struct sampling sampling;
    unsigned counter;
    uint8_t *buffer;
    struct debug_store *debug_store; /* one zeroed page */
    size_t capacity, threshold;      /* in bytes; set by the driver's `prepare` */
};

struct buffer_index {
    uint64_t raw; /* as the hardware keeps it */
    uint64_t used;
    bool full;
};

struct pebs_driver {
    /* Before the counter is programmed. Returns the bits that its event select needs. */
    uint64_t (*prepare)(struct recording *recording, struct journal *journal);
    void (*enable)(const struct recording *recording, struct journal *journal);
    struct buffer_index (*read_index)(const struct recording *recording);
    void (*rewind)(const struct recording *recording);
    uint64_t threshold_status; /* its bit in IA32_PERF_GLOBAL_STATUS */
};

extern const struct pebs_driver debug_store_driver, architectural_driver;
