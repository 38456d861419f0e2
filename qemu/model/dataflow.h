// Follows values through a block's general registers, to estimate what an out-of-order core would make of it.
#pragma once

#include "qemu/model/code.h"

// Masks of registers, with the flags above the sixteen general ones.
enum { FLAGS_REGISTER = GENERAL_REGISTER_COUNT, TRACKED_REGISTERS };

struct flow {
    uint32_t reads, writes, address_reads;
    unsigned latency;
    bool loads, stores;
};

// Fills in the block's cycles and cut, and each load's overlap and lateness.
void dataflow_analyse(struct block *block, const struct flow *flows);
