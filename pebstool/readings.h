/* The readings that --reading can name. */
#pragma once

#include "decoder/reading.h"

/* Refuses a name that it does not know. */
const struct reading *reading_open(const char *name);

/* All but the physical one, ended by NULL. */
const struct reading *const *readings_builtin(void);
