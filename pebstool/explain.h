/* A raw data-source word, field by field, beside Linux's value. */
#pragma once

#include "decoder/variant.h"

#include <glib.h>

/* Appends lines that are indented by two spaces, with their values from column 24. */
void explain_word(GString *output, const struct variant *variant, enum operation operation, uint64_t raw);
