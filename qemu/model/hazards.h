// What may bring a real machine down. The model stops at it, with a message.
#pragma once

#include "qemu/model/paging.h"

// One page must not be both write-back and uncacheable (SDM vol. 3A, "Programming the PAT"). Called at each page walk.
void hazards_check_mapping(const struct tlb *tlb, const struct mapping *mapping, uint64_t physical);

// A measured read of a device must be aligned, 32 bits wide, and of a register that reading does not change.
void hazards_check_device_read(const char *device, uint64_t physical, unsigned size);
