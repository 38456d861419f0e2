/* One run: from the log's first line to its last. */
#pragma once

#include "kernel/options.h"

void run_tests(const struct boot_info *boot, const struct platform *platform, struct options *options);

/* Ends the log with the fault, in place of the test under way. It is safe at any time. */
void run_abort(const char *what, const char *registers);
