/* The tests of the record itself. measure/record/ carries them out. */
#include "scenarios/scenario.h"

const struct scenario record_scenarios[] = {
    {.name = "record.ip", .check = CHECK_IP},
    {.name = "record.address", .check = CHECK_ADDRESS},
    {.name = "record.tsc", .check = CHECK_TSC},
    {.name = "record.gpr", .check = CHECK_GPR},
    {.name = "record.xmm", .check = CHECK_XMM},
    {.name = "record.lbr", .check = CHECK_LBR},
    {.name = "record.counters", .check = CHECK_COUNTERS},
    {.name = "record.period", .check = CHECK_PERIOD},
    {.name = "record.threshold", .check = CHECK_THRESHOLD},
    {.name = "record.pmi", .check = CHECK_PMI},
    {.name = "record.full", .check = CHECK_FULL},
    {0},
};
