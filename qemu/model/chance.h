// The model's one stream of random numbers, which follows the seed (SplitMix64).
#pragma once

#include <stdbool.h>
#include <stdint.h>

extern uint64_t chance_state;

static inline uint64_t chance_bits(void)
{
    uint64_t bits = chance_state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

static inline uint32_t chance_below(uint32_t limit)
{
    return (uint32_t)((chance_bits() >> 32) * limit >> 32);
}

static inline bool chance_percent(unsigned percent)
{
    return chance_below(100) < percent;
}
