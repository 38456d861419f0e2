/* The kernel's command line. docs/options.md describes it. This module touches no hardware. */
#pragma once

#include "lib/span.h"
#include "machine/serial_port.h"
#include "scenarios/plan.h"

enum ending { ENDING_HALT, ENDING_REBOOT, ENDING_QEMU };

enum { MOST_REPEATS = 100000, MOST_DUMPED = 64 };

/* Its spans point into the command line. */
struct options {
    const char *line;
    struct span only, skip; /* globs, between commas */
    struct span cpus;       /* numbers between commas, or "all"; empty for the first CPU of each kind */
    uint32_t repeat;        /* 0 if not given */
    uint32_t dump;
    uint32_t pace;
    uint64_t seed;
    char tag[65];
    char kind[16];
    struct serial_port console;
    enum ending ending;
    struct plan_overrides overrides;
    char problem[160]; /* the first thing wrong with the line; empty if nothing is */
};

/* Words after a bad one still count, so that the complaint reaches the right console. */
void options_parse(struct options *options, const char *line);

/* Keeps only the first problem. */
PRINTF_LIKE(2) void options_refuse(struct options *options, const char *format, ...);
