/* Judges one field over many records: no single record decides. */
#pragma once

#include "measure/record/trial.h"

struct inspection {
    struct trial *trial;
    const struct field_test *test;
    uint64_t previous; /* the test's own note of the lap's record before; 0 at first */
    uint32_t right, wrong;
    bool is_wrong; /* the record at hand */
    char complaint[80];
};

struct field_test {
    /* NULL, or what must be programmed anew for each lap. */
    void (*prepare)(struct trial *trial);
    void (*inspect)(struct inspection *inspection, const struct sample *sample);
};

/* Samples as `trial->sampling` says until the share of wrong records is clearly low or clearly high. */
void inspect_records(struct trial *trial, const struct field_test *test);

/* Each marks the record wrong unless the condition holds, and returns whether it does. */
bool expect_present(struct inspection *inspection, const char *group, bool present);
bool expect_equal(struct inspection *inspection, const char *field, uint64_t seen, uint64_t expected);
bool expect_within(struct inspection *inspection, const char *field, uint64_t seen, uint64_t least, uint64_t most);
