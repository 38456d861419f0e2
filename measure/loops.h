/* The loops of loops.asm. Each makes one sampled access a turn, to the lines of a walk in a scrambled order. */
#pragma once

#include <stdint.h>

struct walk {
    uint64_t base, stride;
    uint64_t index_mask;       /* the number of lines less one */
    uint64_t start;            /* these three choose the order */
    uint64_t step, multiplier; /* both odd */
    uint64_t accesses;         /* at least 1 */
    uint64_t delay;            /* between a prefetch and its load, in turns of three cycles; at least 1 */
    uint64_t enable;           /* IA32_PERF_GLOBAL_CTRL while the loop runs */
};

struct measured_loop {
    uint64_t (*run)(const struct walk *walk); /* returns the TSC ticks that it took */
    uint64_t access_ip, following_ip;
};

extern const struct measured_loop plain_load_loop, plain_store_loop, locked_loop, block_data_loop, block_address_loop,
    race_l1_loop, race_l2_loop;
