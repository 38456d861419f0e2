/* Reads the logs that a command was given. */
#pragma once

#include "pebstool/collect.h"
#include "pebstool/stream.h"

#include <stdio.h>

enum { DEFAULT_BAUD = 115200, DEFAULT_TIMEOUT = 3600 };

/* Rows for a command's table of options. */
/* clang-format off */
#define TAG_OPTION(selection)                                                                                          \
    {"tag", 0, 0, G_OPTION_ARG_FILENAME, &(selection).tag, "Take only boots that had the option tag=WORD", "WORD"}
#define SELECTION_OPTIONS(selection)                                                                                   \
    {"first", 0, 0, G_OPTION_ARG_NONE, &(selection).first, "Of several boots in one input, take the first", NULL},      \
    {"last", 0, 0, G_OPTION_ARG_NONE, &(selection).last, "Of several boots in one input, take the last", NULL},        \
    TAG_OPTION(selection)
#define READING_OPTION(name)                                                                                           \
    {"reading", 0, 0, G_OPTION_ARG_FILENAME, &(name), "Judge the words as another party decodes them", "NAME|FILE.tsv"}
/* clang-format on */

/* Reads a file to its end, and a live stream to the wanted log's closing line, or for so many seconds (0: no limit).
 * Copies the bytes to `save`, unless that is NULL. Closes the stream, and returns at least one struct run. */
GPtrArray *load_stream(struct stream *stream, const struct selection *selection, double timeout, FILE *save);

/* The runs of all these files, in order. */
GPtrArray *load_runs(char **paths, const struct selection *selection);

/* For commands that need exactly one log: refuses several, and warns of each of the log's problems. */
struct run *load_one_run(const char *path, const struct selection *selection);

/* Returns whether it has any. */
bool warn_of_problems(const struct run *run);
