#include "scenarios/layout.h"

#include "lib/bits.h"

enum {
    LINES_IN_A_ROUND = 256,
    LONGEST_STRIDE = 4096,
    HOT_SPAN = 8192,
};

static uint64_t span_of_fit(enum fit fit, const struct layout *sizes)
{
    uint64_t nearest = sizes->l0_size ? sizes->l0_size : sizes->l1_size;
    if (sizes->hot)
        return smaller(HOT_SPAN, nearest / 4);
    switch (fit) {
    case FIT_L1:
        return sizes->l1_size / 6;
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
    layout.hot = scenario->fit == FIT_HOT || (scenario->fit == FIT_L1 && !layout.l0_size);
    if (scenario->home == HOME_DEVICE)
        return layout;
    if (scenario->fit == FIT_PAGES) {
        /* The same offset in every page would put all the lines in one L1 set. */
        layout.stride = LONGEST_STRIDE + LINE_PAIR;
        return layout;
    }
    uint64_t span = BIT(floor_log2(larger(span_of_fit(scenario->fit, &layout), 16 * LINE_PAIR)));
    layout.stride = (uint32_t)smaller(larger(span / LINES_IN_A_ROUND, LINE_PAIR), LONGEST_STRIDE);
    layout.count = (uint32_t)smaller(span / layout.stride, LINES_IN_A_ROUND);
    return layout;
}
