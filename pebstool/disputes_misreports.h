/* The codes that a machine gave truthfully, and that Linux would turn into something false. */
#pragma once

#include "pebstool/run.h"

/* Never judge one record. */
enum { FEWEST_TELLING_RECORDS = 5 };

struct misreport {
    const struct variant *variant;
    enum operation operation;
    uint64_t code;
    const char *test; /* in which it came most often */
    uint32_t records; /* there */
};

/* Whether the witnesses show the lines in place, so that the words can be held against it. */
bool placement_is_shown(const struct measurement *measurement);

/* Of struct misreport, in the order of the log. */
GArray *find_misreports(const struct run *run);
