/* A variant is one way of decoding the data-source word, shared by a family of cores. */
#pragma once

#include "decoder/meaning.h"

enum basis { BASIS_MANUAL, BASIS_LINUX, BASIS_INFERRED };

struct variant;

/* NULL if there is none of that name. */
const struct variant *variant_named(const char *name);
const char *variant_name(const struct variant *variant);

struct meaning variant_meaning(const struct variant *variant, enum operation operation, uint64_t raw);

/* Linux's perf_mem_data_src. */
uint64_t variant_data_src(const struct variant *variant, enum operation operation, uint64_t raw);

/* The word without its flags and ignored bits. */
uint64_t variant_code(const struct variant *variant, enum operation operation, uint64_t raw);

/* The access flags that words can carry. */
uint8_t variant_flags(const struct variant *variant, enum operation operation);

/* Whether some code is true of the source, and if so on whose word the least certain such code rests. */
bool variant_reports(const struct variant *variant, enum operation operation, struct source source, enum basis *basis);
