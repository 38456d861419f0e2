/* Model-specific registers. Any of them may raise #GP: these then return false. Success costs nothing extra. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* On a fault, `value` is set to 0. */
bool msr_read(uint32_t msr, uint64_t *value);
bool msr_write(uint32_t msr, uint64_t value);
