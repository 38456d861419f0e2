/* The sampled loops, in loops.asm. Each visits its lines in an order that no prefetcher follows. */
#pragma once

#include <stdint.h>

struct loop {
    /* `count` is a power of two, and so many turns visit every line once. */
    void (*run)(uint8_t *first, uint64_t stride, uint64_t count, uint64_t turns);
    uint64_t access, after_access;
};

extern const struct loop load_loop, locked_loop, store_loop;
