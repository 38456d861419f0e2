/*
 * Wald's sequential probability-ratio test between two shares. The likelihood ratio is a martingale, so by Ville's
 * inequality each error stays below 2^-SEQUENTIAL_BITS however often, and whenever, the counts are looked at.
 */
#pragma once

#include <stdint.h>

/* Shares are in ten-thousandths. */
enum { SHARE_WHOLE = 10000, PERCENT = SHARE_WHOLE / 100 };

/* One error in a million takes 20 bits. Two more cover the sampling error of the witness that sets the shares. */
enum { SEQUENTIAL_BITS = 22 };

enum share_is { SHARE_UNDECIDED, SHARE_LOW, SHARE_HIGH };

/* Is the share of `marked` among all at most `low`, or at least `high`? 0 < low < high < SHARE_WHOLE. */
enum share_is sequential_test(uint64_t marked, uint64_t unmarked, uint32_t low, uint32_t high);
