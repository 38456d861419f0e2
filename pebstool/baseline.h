/* A baseline: what each test of a machine is known to give. docs/pebstool.md describes the file. */
#pragma once

#include "pebstool/run.h"

struct baseline;

/* Refuses a file that is unreadable or malformed, naming the line. */
struct baseline *baseline_read(const char *path);
void baseline_free(struct baseline *baseline);

/* Marks the run's tests as known or as departures, and adds a failing test for each that the run lacks. */
void baseline_apply(const struct baseline *baseline, struct run *run, const struct reading *reading);
