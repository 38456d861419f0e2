/* A variant is one way of decoding the data-source word, shared by a family of cores. */
#pragma once

#include "decoder/codes.h"

struct variant;

/* NULL if there is none of that name, or past the last one. */
const struct variant *variant_named(const char *name);
const struct variant *variant_at(size_t index);
const char *variant_name(const struct variant *variant);

/* Nehalem and Westmere have no word for stores: every one decodes as "nothing available". */
bool variant_has_word(const struct variant *variant, enum operation operation);
const struct word_layout *variant_layout(const struct variant *variant, enum operation operation);

struct meaning variant_meaning(const struct variant *variant, enum operation operation, uint64_t raw);

/* The row of the word's code, whatever its other bits are. */
struct code variant_row(const struct variant *variant, enum operation operation, uint64_t raw);

/* Linux's perf_mem_data_src. */
uint64_t variant_data_src(const struct variant *variant, enum operation operation, uint64_t raw);

/*
 * The bits up to 15 that are neither code nor flag. Some tell of other things, and real machines set reserved ones
 * (7:6 up to Ice Lake; LKML, January 2021), so they are not judged. No core defines a higher bit: one that is set makes
 * the whole word reserved.
 */
uint64_t variant_ignored_bits(const struct variant *variant, enum operation operation);

/* The word without its flags and ignored bits. */
uint64_t variant_code(const struct variant *variant, enum operation operation, uint64_t raw);

/* The access flags that words can carry. */
uint8_t variant_flags(const struct variant *variant, enum operation operation);

/* Whether some code is true of the source, and if so on whose word the least certain one rests. `basis` may be NULL. */
bool variant_reports(const struct variant *variant, enum operation operation, struct source source, enum basis *basis);

/* Whether one of the places has a code to itself, and is not merely inferred to share another place's. */
bool variant_has_own_code(const struct variant *variant, enum operation operation, uint32_t places);

const char *basis_name(enum basis basis);

/* variant_data_src() for many words: every code lies in bits 8:0, and every word's flags in four adjacent bits. */
struct data_src_table {
    uint64_t by_code[512];
    uint64_t by_flags[16];
    unsigned first_flag;
};

void variant_tabulate(const struct variant *variant, enum operation operation, struct data_src_table *table);

static inline uint64_t data_src_look_up(const struct data_src_table *table, uint64_t raw)
{
    return table->by_code[raw % COUNT_OF(table->by_code)] |
           table->by_flags[(raw >> table->first_flag) % COUNT_OF(table->by_flags)];
}
