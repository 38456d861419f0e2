/* The table of core designs: what to program on each, and what is known to be wrong with it. */
#pragma once

#include "decoder/variant.h"

struct event {
    uint64_t select;   /* event, umask and UMask2 as they stand in IA32_PERFEVTSELx; 0 if the core has none */
    uint16_t counters; /* the general counters that can count it */
    uint32_t response_msr;
    uint64_t response; /* for offcore-response and OMR events */
};

/* A counting event that counts once for each access of this operation that came from `source`, or had `flag`. */
struct witness_event {
    enum operation operation;
    struct source source;
    uint8_t flag;
    struct event event;
};

struct erratum {
    const char *names;
    uint32_t places; /* sources that it may falsify */
};

struct core {
    const char *name; /* the kind, such as "pnc" */
    const char *variant;
    struct event sampled[2];     /* by enum operation: the event whose records carry a data source */
    uint16_t minimum_period[2];  /* by enum operation, on any of that event's counters */
    struct event auxiliary;      /* must count while loads are sampled */
    uint32_t unlisted_l1_size;   /* where not 0, CPUID's first level is an L0 and this lies behind it */
    const struct witness_event *witnesses;
    size_t witness_count;
    const struct erratum *errata;
    size_t erratum_count;
};
