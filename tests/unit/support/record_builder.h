/* Writes random, well-formed PEBS records, and beside each what a parser must find in it. */
#pragma once

#include "decoder/record.h"

enum { BUILDER_CAPACITY = 1 << 16, BUILDER_MOST_BRANCHES = 32 };

struct built_record {
    struct sample sample; /* its extended parts point into the builder; NULL for one in its initial state */
    struct branch branches[BUILDER_MOST_BRANCHES];
    uint64_t counters[64];
};

struct record_builder {
    struct record_layout layout;
    uint64_t seed;
    uint8_t bytes[BUILDER_CAPACITY];
    size_t size;
};

/* Appends one record of at most 4 KiB, with random groups, and for architectural PEBS fragments and null records. */
void build_record(struct record_builder *builder, struct built_record *built);
