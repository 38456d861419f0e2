// Physical memory: its nodes and regions, and the caches on its side of the interconnect.
#pragma once

#include "qemu/model/hierarchy.h"

// Returns the end of the highest range.
uint64_t memory_init(void);

// NULL where there is no memory, and so perhaps a device.
const struct memory_range *memory_range_at(uint64_t address);

struct outcome memory_read(const struct module *module, uint32_t line, bool shared);
struct outcome memory_read_uncached(const struct module *module, uint64_t address);
