/*
 * Loads that must set one flag of the word. Each is compared with a control: the plain loop over the same lines, with
 * their translations left alone.
 */
#include "scenarios/scenario.h"

const struct scenario flag_scenarios[] = {
    /* An aligned LOCK ADD to a hot write-back line, which never becomes a bus lock. */
    {.name = "load.locked",
     .fit = FIT_HOT,
     .steps = {{B, WRITE}},
     .loop = LOOP_LOCKED,
     .outcomes = {FROM(PLACES_NEAR)},
     .raised_flag = FLAG_LOCKED},

    /* Each line has a 4 KiB page of its own, just dropped by INVLPG. The loads are dependent, so none refills early. */
    {.name = "load.stlb-miss",
     .home = HOME_SMALL_PAGES,
     .fit = FIT_PAGES,
     .steps = {{B, FORGET_PAGES}},
     .outcomes = {FROM(PLACES_NEAR)},
     .raised_flag = FLAG_STLB_MISS},

    /* A one-byte store cannot forward to the four-byte load that follows it. */
    {.name = "load.block.data",
     .fit = FIT_HOT,
     .steps = {{B, WRITE}},
     .loop = LOOP_BLOCK_DATA,
     .outcomes = {FROM(PLACES_NEAR)},
     .raised_flag = FLAG_BLOCK_DATA},

    /* The store before the load learns its address late. SSBD, and a true conflict, keep the load from passing it. */
    {.name = "load.block.addr",
     .fit = FIT_HOT,
     .steps = {{B, WRITE}},
     .loop = LOOP_BLOCK_ADDRESS,
     .outcomes = {FROM(PLACES_NEAR)},
     .raised_flag = FLAG_BLOCK_ADDRESS},
    {0},
};
