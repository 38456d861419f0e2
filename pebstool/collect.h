/* Turns the bytes of a capture into runs, judging each test again as it arrives. */
#pragma once

#include "log/reader.h"
#include "pebstool/run.h"

enum { MOST_LOGS = 10000, MOST_TESTS = 2000000 };

/* Which logs of an input are wanted, and how to read them. All zero is a good default. */
struct selection {
    gboolean first, last;
    char *tag;
    const struct reading *reading; /* NULL: the physical one */

    /* May be NULL. `records` holds the test's raw records, each a struct log_raw_record cut to its size. */
    void (*on_test)(const struct run *run, const struct test *test, const GPtrArray *records, void *context);
    void *context;
    bool wants_records; /* otherwise there are none */
};

struct collector;

struct collector *collector_new(const char *input, const struct selection *selection);

/* False once the input has passed one of the limits above. */
bool collector_feed(struct collector *collector, const char *bytes, size_t length);

/* Adds a run that stands for a log which could not be read, and has this problem. */
void collector_add_unreadable(struct collector *collector, const char *problem);

/* Whether nothing that follows could be wanted. */
bool collector_is_done(const struct collector *collector);

/* Whether a wanted log has had its closing line, and no other has begun since. */
bool collector_is_satisfied(const struct collector *collector);

/* Frees the collector and returns the wanted runs. If there are none, one run stands in whose problem says so.
 * `ending` is NULL, or says why the input ended early. */
GPtrArray *collector_finish(struct collector *collector, const char *ending);
