/* CPUID leaves and MSRs, from the output of `cpuid -r` or from the `# cpuid=` lines of a log. */
#pragma once

#include "machine/cpu.h"

#include <glib.h>
#include <stdio.h>

enum { DUMP_CPU_LIMIT = 16384, DUMP_VALUES_PER_CPU_LIMIT = 1024 };

struct cpuid_dump {
    GArray *cpus;      /* of struct cpu, identified */
    bool from_log;     /* then it holds only the CPU of the log's first failure */
    char problem[160]; /* empty, or why the dump was refused */
};

/* Lines of any other sort are passed over, and so is whatever precedes a line's own text. */
struct cpuid_dump cpuid_dump_read(FILE *file, const char *forced_kind);
