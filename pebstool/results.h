/* The three forms in which `check` gives its results. */
#pragma once

#include "pebstool/run.h"

#include <stdio.h>

struct results {
    const GPtrArray *runs; /* of struct run */
    const struct reading *reading;
    enum status status;
};

/* What went wrong comes first. `every_test` adds a line for each of the others. */
void write_summary(FILE *file, const struct results *results, bool every_test);

void write_junit(FILE *file, const struct results *results);

/* docs/pebstool.md describes it. */
void write_json(FILE *file, const struct results *results);
