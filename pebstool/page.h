/* The parts of the HTML report. */
#pragma once

#include "pebstool/digest.h"

#include <stdio.h>

struct page_log {
    const struct run *run;
    GPtrArray *kinds; /* from digest_run() */
    unsigned index;   /* makes its anchor */
};

extern const char page_style[];

/* Like fprintf(), but every argument is escaped, so that text from a log stays text. */
G_GNUC_PRINTF(2, 3) void put_markup(FILE *file, const char *format, ...);

/* A sign beside each colour, for those who cannot tell the colours apart. */
const char *verdict_sign(enum verdict verdict);

/* The log's status, and the mark on emulated runs. */
void put_badges(FILE *file, const struct run *run);

/* Machines by scenarios. */
void put_matrix(FILE *file, const struct page_log *logs, unsigned count);

/* One log: what went wrong, its sources, its latencies and its disputes. */
void put_machine(FILE *file, const struct page_log *log, const struct reading *reading, bool unfolded);
