/* What each kind of core in a log showed to each probe. */
#pragma once

#include "pebstool/disputes_list.h"
#include "pebstool/run.h"

struct probe_tally {
    uint64_t matching, records;
};

struct dispute_tally {
    bool applies;
    struct probe_tally probes[MAX_SIDES][MAX_PROBES];
};

struct kind_tally {
    char *name;
    const struct variant *variant;
    struct dispute_tally disputes[]; /* one for each */
};

/* Of struct kind_tally, in the order of the log. Only measurements whose placement is shown count. */
GPtrArray *tally_disputes(const struct run *run);

bool probe_holds(const struct probe *probe, struct probe_tally tally);
