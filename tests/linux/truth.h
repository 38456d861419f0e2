/* What is true of each pattern of init/patterns.c, in Linux's terms alone: our decoder has no say here. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* False also for a name that is no pattern's. */
bool is_true_of(const char *pattern, uint64_t data_src);
