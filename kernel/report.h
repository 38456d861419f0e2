/* What the log says about the machine and about each test. */
#pragma once

#include "kernel/options.h"
#include "log/writer.h"
#include "measure/measure.h"

struct report {
    struct log_writer log;
    const struct machine *machine;
    const struct options *options;
    bool cpuid_logged;
    char last_pmu_notes[sizeof(((struct result *)NULL)->pmu_notes)];
};

/* The log's header, then details of the platform and of each kind of core, which belong to the first test. */
void report_machine(struct report *report, const struct boot_info *boot, uint32_t test_count);

/* At most once in a log. */
void report_cpuid(struct report *report, uint32_t cpu);

/* Unless they are what was last said. */
void report_pmu_notes(struct report *report, const char *notes);

/* The details of a test that ran. One that did not pass gets all it takes to settle it without another boot. */
void report_result(struct report *report, const struct plan *plan, const struct result *result);

/* Closes the log, opening one first if need be. `test` is NULL between tests. */
void report_panic(struct report *report, const char *test, const char *what, const char *registers);
