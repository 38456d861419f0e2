/* Bit fields, sizes and array lengths. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n)          (UINT64_C(1) << (n))
#define KIB             UINT64_C(1024)
#define MIB             (1024 * KIB)
#define GIB             (1024 * MIB)

/* Bits high:low of a value, as Intel's manuals number them. */
static inline uint64_t bits(uint64_t value, unsigned high, unsigned low)
{
    return (value >> low) & (UINT64_MAX >> (63 - (high - low)));
}

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* The alignment is a power of two. */
static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

/* The value is not zero. */
static inline unsigned floor_log2(uint64_t value)
{
    return 63 - (unsigned)__builtin_clzll(value);
}

/* Nehalem has POPCNT, but the kernel must also get as far as refusing a Core 2. */
static inline unsigned count_bits(uint64_t value)
{
    unsigned count = 0;
    for (; value; value &= value - 1)
        count++;
    return count;
}

/* A little-endian field of 1 to 8 bytes at any alignment. */
static inline uint64_t read_field(const void *bytes, size_t offset, size_t size)
{
    uint64_t value = 0;
    __builtin_memcpy(&value, (const uint8_t *)bytes + offset, size);
    return value;
}
