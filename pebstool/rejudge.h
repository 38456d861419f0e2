/* Judges a logged test again, with the kernel's own code. */
#pragma once

#include "log/reader.h"
#include "pebstool/run.h"

/* Sets the test's verdicts, reason and measurement. The reading may be NULL, for the physical one. Where the kernel's
 * verdict does not follow from its own figures, the worse of the two stands. */
void rejudge(struct run *run, struct test *test, const struct log_test *logged, const struct reading *reading);
