/* A reading is one party's account of what the words mean: ours, Linux's, an older manual's, a patch's. */
#pragma once

#include "decoder/variant.h"

struct reading {
    const char *name;
    struct meaning (*meaning)(const struct reading *reading, const struct variant *variant, enum operation operation,
                              uint64_t raw);
};

/* variant_meaning(), by which the kernel judges. */
extern const struct reading physical_reading;
