/* What the outputs say about a measurement's words. */
#pragma once

#include "verdict/verdict.h"

#include <glib.h>

enum { DESCRIPTION_SIZE = 256 };

/* Words that differ only in their flags, taken together. */
struct seen_code {
    uint64_t value;
    uint64_t count;
    uint32_t latency;       /* of its most frequent word */
    enum word_class class;  /* likewise */
    struct meaning meaning; /* without flags */
};

struct seen_codes {
    struct seen_code list[MAX_WORDS]; /* the most frequent first */
    unsigned count;
    uint64_t records;
};

struct description {
    char string[DESCRIPTION_SIZE];
};

struct word_view {
    struct description meaning;
    enum word_class class;
    double share;
};

static inline double share_of(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

uint64_t records_in(const struct histogram *histogram);
void gather_codes(const struct measurement *measurement, const struct reading *reading, struct seen_codes *codes);

/* For sorting: the most frequent first. */
int order_seen_codes(const void *left, const void *right);

/* NULL if the code is not among them. */
const struct seen_code *find_seen_code(const struct seen_codes *codes, uint64_t value);

struct word_view view_word(const struct measurement *measurement, const struct reading *reading,
                           const struct histogram *histogram, uint32_t index);
const char *word_class_name(enum word_class class);

struct description describe_meaning(const struct meaning *meaning);

/* "l3:none or peer:clean". For g_free(). */
char *describe_expectation(const struct expectation *expectation);

/* The names of the built-in readings under which the test would pass. For g_strfreev(). */
char **fitting_readings(const struct measurement *measurement);
