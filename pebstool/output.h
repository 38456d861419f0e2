/* Output files that appear whole or not at all. */
#pragma once

#include <stdio.h>

struct output {
    FILE *file;
    char *path;
    char *temporary; /* NULL for a device, a pipe or standard output, which are written directly */
};

/* "-" is standard output. Open an output before the work that fills it, so that a bad path is refused early. */
struct output *output_open(const char *path);

/* The same, but refuses to replace a pebscheck log, as `--junit *.log` would. NULL for a NULL path. */
struct output *output_open_report(const char *path);

/* Puts the file in its place, and frees the output. Those never committed vanish at exit. */
void output_commit(struct output *output);

/* Writes text into an XML or HTML element or attribute. */
void put_escaped(FILE *file, const char *text);
