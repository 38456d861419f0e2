/* A scenario, as data. */
#pragma once

enum record_check {
    CHECK_NONE,
    CHECK_IP,
    CHECK_ADDRESS,
    CHECK_TSC,
    CHECK_GPR,
    CHECK_XMM,
    CHECK_LBR,
    CHECK_COUNTERS,
    CHECK_PERIOD,
    CHECK_THRESHOLD,
    CHECK_PMI,
    CHECK_FULL,
};
