/* The readings that --reading can name. One says nothing of the cores that it was never meant for. */
#pragma once

#include "decoder/reading.h"

/* Today's perf_mem_data_src, taken literally. */
extern const struct reading linux_reading;

/* A built-in reading, or a table in a file. Refuses anything else. */
const struct reading *reading_open(const char *name);

/* All but the physical one, ended by NULL. */
const struct reading *const *readings_builtin(void);

/* Whether the variant's name is among the words of the list. */
bool variant_is_among(const struct variant *variant, const char *list);
