/* What a perf_mem_data_src asserts, taken literally. */
#pragma once

#include "decoder/variant.h"

/* `data_src` is somebody's value for the raw word, which is looked at only to see what the core cannot report. */
struct meaning data_src_meaning(uint64_t data_src, const struct variant *variant, enum operation operation,
                                uint64_t raw);
