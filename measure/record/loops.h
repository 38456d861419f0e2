/*
 * The loops of the record tests, in loops.asm. While the counters run, each turn makes one access and takes three
 * branches, and nothing else touches memory: every record is that access's, so no test needs a second field to
 * recognise it. All registers are a known function of the turn.
 */
#pragma once

#include "decoder/record.h"

/* Slots a page apart fall into one L1 set, so the loads are slower than the lowest latency threshold on every core. */
enum { SLOT_COUNT = 32, SLOT_STRIDE = 4096, SLOT_WORDS = 8, BRANCHES_PER_TURN = 3, XMM_COUNT = 16 };

/* The access is followed by so many one-byte NOPs. */
enum { PADDING_AFTER_ACCESS = 4 };

/* One call of a loop. */
struct lap {
    uint64_t enable;
    /*
     * RBX, RBP (the first slot), RDI (the number of turns) and R8 to R15 are loaded from here, and RSP is noted here.
     * After the access of turn n, RCX is n, RAX is RBX + 3n, RSI is the address and RDX the datum, which is NOT R8.
     */
    uint64_t registers[REGISTER_COUNT];
    /* Each finished turn has added XMM1 to XMM0, lane by lane. */
    uint64_t xmm[XMM_COUNT][2];
};

/* CF, PF and ZF are set at the access, and the other arithmetic flags clear. */
enum { ARITHMETIC_FLAGS = 0x8d5, FLAGS_AT_ACCESS = 0x45 };

struct marked_loop {
    void (*run)(struct lap *lap);
    uint64_t access, after_access;
    struct {
        uint64_t from, to;
    } branches[BRANCHES_PER_TURN]; /* the most recent first, seen from the access */
    uint64_t instructions_per_turn;
    uint64_t instructions_to_access; /* from the start of counting, in turn 0 */
};

/* By enum operation. */
extern const struct marked_loop marked_loops[2];

static inline uint64_t lap_address(const struct lap *lap, uint64_t turn)
{
    return lap->registers[REGISTER_RBP] + turn % SLOT_COUNT * SLOT_STRIDE + turn / SLOT_COUNT % SLOT_WORDS * 8;
}
