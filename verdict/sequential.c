#include "verdict/sequential.h"

#include "lib/bits.h"

enum { FRACTION_BITS = 20 };

/* In fixed point, since the kernel has no floating point: squaring a mantissa yields the logarithm's next bit. */
static int64_t log2_fixed(uint32_t value)
{
    int64_t logarithm = floor_log2(value);
    uint64_t mantissa = (uint64_t)value << (31 - logarithm);
    for (unsigned i = 0; i < FRACTION_BITS; i++) {
        mantissa = mantissa * mantissa >> 31;
        uint64_t carry = mantissa >> 32;
        logarithm = logarithm * 2 + (int64_t)carry;
        mantissa >>= carry;
    }
    return logarithm;
}

enum share_is sequential_test(uint64_t marked, uint64_t unmarked, uint32_t low, uint32_t high)
{
    const int64_t bound = (int64_t)SEQUENTIAL_BITS << FRACTION_BITS;
    int64_t ratio = (int64_t)marked * (log2_fixed(high) - log2_fixed(low)) +
                    (int64_t)unmarked * (log2_fixed(SHARE_WHOLE - high) - log2_fixed(SHARE_WHOLE - low));
    if (ratio >= bound)
        return SHARE_HIGH;
    return ratio <= -bound ? SHARE_LOW : SHARE_UNDECIDED;
}
