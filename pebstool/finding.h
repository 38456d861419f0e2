/* The account of one test that the terminal, JUnit and the report all give. */
#pragma once

#include "pebstool/run.h"

/* "pass", "fail", "skip", "inconclusive", "damaged", "known" or "changed" (from the baseline). */
const char *finding_label(const struct test *test);

/* One line on why, or an empty string. */
const char *finding_reason(const struct test *test);

/* Lines that set what was expected beside what was observed, then the kernel's details. For g_free(). */
char *finding_evidence(const struct test *test, const struct reading *reading);
