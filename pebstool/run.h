/* One log, as the commands see it. Every string in it is printable, and none is NULL unless it says so. */
#pragma once

#include "log/format.h"
#include "pebstool/cli.h"

#define FIRST_TEST "pebs.available"

struct test {
    const char *name;
    const char *reason;
    const char *details;   /* the kernel's other `key=value` lines, each with its line feed; of few passing tests */
    const char *objection; /* NULL, or how the test departs from the baseline */
    const char *packed;    /* see test_measurement() */
    uint32_t number;       /* 0: only the baseline knows the test */
    enum verdict verdict;  /* as judged here */
    enum verdict logged;   /* as the kernel judged */
    bool damaged;          /* then the verdict is inconclusive */
    bool disputed;         /* the kernel's verdict does not follow from its own figures */
    bool known;            /* it did not pass, and the baseline says so too */
};

struct run {
    const char *input; /* the file or command */
    unsigned boot;     /* its place among the logs of that input, from 1; 0 if the input holds no other */
    struct log_header header;
    uint32_t planned;
    GArray *tests;       /* of struct test */
    GPtrArray *problems; /* sentences: what leaves the log as a whole without a verdict */
    GStringChunk *store;
};

struct counts {
    unsigned passed, failed, inconclusive, skipped, damaged, known;
};

struct run *run_new(const char *input);
void run_free(struct run *run);

static inline struct test *test_at(const struct run *run, unsigned index)
{
    return &g_array_index(run->tests, struct test, index);
}

/* Formats a string that lives as long as the run. Equal strings are stored once. */
G_GNUC_PRINTF(2, 3) const char *run_string(struct run *run, const char *format, ...);
void run_add_problem(struct run *run, const char *problem);

/* "node7.log", or "node7.log, boot 2". For g_free(). */
char *run_title(const struct run *run);

/* The processor, the product, the microcode and the tag, on one line. For g_free(). */
char *run_identity(const struct run *run);

/* A header field as the log spells it. For g_free(). */
char *run_header_value(const struct run *run, const struct log_header_field *field);
bool run_is_emulated(const struct run *run);
struct counts run_counts(const struct run *run);

/* Whether the log is whole and PEBS was usable, so that a test which it lacks was really not run. */
bool run_is_complete(const struct run *run);

/* The exit status of `check`, for one test and for one log. */
enum status test_status(const struct test *test);
enum status run_status(const struct run *run);
enum status worse_status(enum status a, enum status b);
const char *status_name(enum status status);

/* A measurement is mostly empty histogram, so a test keeps it packed. */
void test_keep_measurement(struct run *run, struct test *test, const struct measurement *measurement);

/* False if the test has none, or is damaged. */
bool test_measurement(const struct test *test, struct measurement *measurement);
