// One kind of core in a machine: its CPUID leaves, caches, PMU and data-source encoding.
#pragma once

#include "qemu/spec/events.h"
#include "qemu/spec/leaves.h"

enum source_flag { FLAG_STLB_MISS, FLAG_LOCKED, FLAG_DATA_BLOCK, FLAG_ADDRESS_BLOCK, FLAG_COUNT };
extern const char *const source_flag_names[FLAG_COUNT];

enum prefetcher {
    PREFETCHER_STREAM,
    PREFETCHER_ADJACENT_LINE,
    PREFETCHER_NEXT_LINE,
    PREFETCHER_STRIDE,
    PREFETCHER_POINTER,
    PREFETCHER_COUNT
};

// IA32_PERF_CAPABILITIES
enum {
    CAPABILITY_LBR_FORMAT = 0x3F,
    CAPABILITY_FULL_WIDTH = 1 << 13,
    CAPABILITY_ADAPTIVE = 1 << 14,
    CAPABILITY_METRICS = 1 << 15,
    CAPABILITY_RETIRE_LATENCY = 1 << 17,
    FORMAT_ARCHITECTURAL = 0xF,
};

// Masks of counters are laid out as in IA32_PERF_GLOBAL_CTRL.
enum { FIRST_FIXED_COUNTER = 32, COUNTER_LIMIT = 48 };

struct source_encoding {
    uint64_t codes[PLACE_COUNT];
    uint64_t coded_places;
    uint64_t code_mask;
    uint64_t flags[FLAG_COUNT];
    uint64_t store_flags; // those that stores report too
    uint64_t noise;       // reserved bits that are sometimes set
    bool stores_say_only_hit;
    bool adds_region; // to the code of memory
};

struct pmu_design {
    unsigned version;
    uint64_t capabilities;
    unsigned format;
    uint64_t counters, pebs_counters, distribution_counters;
    uint64_t load_counters, store_counters;
    struct event_code load_event, store_event, auxiliary_event;
    uint64_t minimum_period;
    uint64_t record_groups; // what CFG_C may ask for
    unsigned slots_per_cycle;
    unsigned legacy_lbr_depth;
    bool has_architectural_lbr;
    bool has_two_latencies;
    bool load_event_needs_pebs;
    bool has_bypass_erratum;
    GArray *events;
    struct response_table responses;
};

struct kind {
    GArray *leaves;
    struct geometry l0, l1, l2, l3, l4;
    unsigned latencies[PLACE_COUNT];
    unsigned dispatch_latency;                      // what a load's instruction latency adds to its cache latency
    uint64_t prefetcher_switches[PREFETCHER_COUNT]; // in MSR 0x1A4; zero if it has no such prefetcher
    uint64_t prefetch_control_bits, prefetch_control_at_reset;
    uint64_t microcode;
    GArray *plain_msrs; // uint32_t: these keep what is written and do nothing
    struct source_encoding sources;
    struct pmu_design pmu;
};

struct kind *kind_read(struct settings *settings, const char *section);
