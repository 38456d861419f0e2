/* Which tests a run has, and what they are called. This module touches no hardware. */
#pragma once

#include "kernel/options.h"

/* Beyond this a run is refused. */
enum { MOST_TESTS = 10000000 };

/* Refuses the options if they name a CPU that cannot be used or a glob that matches nothing, or leave no test. */
uint32_t selection_count(const struct machine *machine, struct options *options);

/* Whether tests are to run on that CPU, supported or not. */
bool selection_samples_on(const struct machine *machine, const struct options *options, uint32_t cpu);

typedef void test_visitor(void *context, const char *name, const struct plan *plan);
void selection_each(const struct machine *machine, const struct options *options, test_visitor *visit, void *context);
