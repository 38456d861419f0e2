#pragma once

#include <stddef.h>
#include <stdint.h>

/* Sorts a few dozen values in place. 0 if there are none. */
static inline uint32_t median(uint32_t *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint32_t value = values[i];
        size_t slot = i;
        for (; slot > 0 && values[slot - 1] > value; slot--)
            values[slot] = values[slot - 1];
        values[slot] = value;
    }
    return count ? values[count / 2] : 0;
}
