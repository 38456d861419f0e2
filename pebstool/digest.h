/* A run boiled down for the report: one row for each scenario on each kind of core, whatever `cpu=` and `repeat=`. */
#pragma once

#include "pebstool/run.h"
#include "pebstool/words.h"

struct digest_row {
    char *name;               /* "pnc.load.l2" */
    const char *scenario;     /* "load.l2" */
    const struct test *worst; /* the first of the worst */
    unsigned tests;
    GArray *codes; /* of struct seen_code, the most frequent first; latencies are means of medians */
    uint64_t records;
};

struct digest_kind {
    char *name;
    GPtrArray *rows;
    GHashTable *by_scenario;
};

/* Of struct digest_kind, in the order of the log. The first test belongs to no kind, and is left out. */
GPtrArray *digest_run(const struct run *run, const struct reading *reading);
