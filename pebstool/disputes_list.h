/* The open disputes about the codes, and the observations that speak for each side. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Holds if enough of the records of these scenarios have `raw & mask` from `lowest` to `highest`. */
struct probe {
    const char *scenarios; /* a glob; NULL ends the list */
    uint32_t mask, lowest, highest;
    unsigned least_percent;
    uint32_t most_latency; /* in core cycles; 0 for any */
};

enum { MAX_SIDES = 2, MAX_PROBES = 2 };

/* Any one of its probes supports a side. */
struct side {
    const char *claim; /* NULL ends the list */
    struct probe probes[MAX_PROBES];
};

struct dispute {
    const char *question;
    const char *variants; /* names, a space apart */
    struct side sides[MAX_SIDES];
    const char *otherwise; /* what follows when the scenarios ran and no probe holds; NULL if nothing does */
};

extern const struct dispute disputes[];
extern const size_t dispute_count;
