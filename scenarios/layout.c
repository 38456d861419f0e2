#include "scenarios/layout.h"

#include "lib/bits.h"

enum {
    LINES_IN_A_ROUND = 256,
    /* One line of each 128-byte pair, for the adjacent-line prefetcher fetches the other. */
    SHORTEST_STRIDE = 128,
    LONGEST_STRIDE = 4096,
    HOT_SPAN = 8192,
};

static uint64_t span_of_fit(enum fit fit, const struct layout *sizes)
{
    uint64_t nearest = sizes->l0_size ? sizes->l0_size : sizes->l1_size;
    uint64_t hot = smaller(HOT_SPAN, nearest / 4);
    switch (fit) {
    case FIT_HOT:
        return hot;
    case FIT_L1:
        return sizes->l0_size ? sizes->l1_size / 6 : hot;
    case FIT_MODULE:
        return nearest / 2;
    case FIT_L3:
        return sizes->l2_size / 2;
    default:
        return smaller(sizes->l2_size / 4, LINES_IN_A_ROUND * LONGEST_STRIDE / 2);
    }
}

struct layout layout_for(const struct scenario *scenario, const struct cpu *holder,
                         const struct plan_overrides *overrides)
{
    struct layout layout = {
        .count = LINES_IN_A_ROUND,
        .l0_size = overrides->l0_size ? overrides->l0_size : holder->l0.size,
        .l1_size = overrides->l1_size ? overrides->l1_size : holder->l1.size,
        .l2_size = holder->l2.size,
    };
    if (scenario->home == HOME_DEVICE)
        return layout;
    if (scenario->fit == FIT_PAGES) {
        /* The same offset in every page would put all the lines in one L1 set. */
        layout.stride = LONGEST_STRIDE + SHORTEST_STRIDE;
        return layout;
    }
    uint64_t span = BIT(floor_log2(larger(span_of_fit(scenario->fit, &layout), 16 * SHORTEST_STRIDE)));
    layout.stride = (uint32_t)smaller(larger(span / LINES_IN_A_ROUND, SHORTEST_STRIDE), LONGEST_STRIDE);
    layout.count = (uint32_t)smaller(span / layout.stride, LINES_IN_A_ROUND);
    return layout;
}
