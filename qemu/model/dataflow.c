#include "qemu/model/dataflow.h"

#include <glib.h>

enum { INSTRUCTIONS_A_CYCLE = 4, LATE_CYCLES = 12 };

// Loads take no time here: their latency is added as they happen.
struct scoreboard {
    unsigned ready[TRACKED_REGISTERS];
    uint32_t loaded; // registers that depend on a load
    unsigned store_address_ready, store_data_ready, finish;
};

static unsigned ready_time(const struct scoreboard *board, uint32_t registers)
{
    unsigned time = 0;
    for (; registers; registers &= registers - 1)
        time = MAX(time, board->ready[__builtin_ctz(registers)]);
    return time;
}

static void run(struct scoreboard *board, struct block *block, const struct flow *flows, bool in_loop)
{
    for (unsigned i = 0; i < block->length; i++) {
        const struct flow *flow = &flows[i];
        struct instruction *instruction = &block->instructions[i];
        unsigned address = ready_time(board, flow->address_reads), data = ready_time(board, flow->reads);
        if (flow->loads) {
            instruction->overlaps |= in_loop && !(board->loaded & flow->address_reads) && !instruction->locked;
            instruction->late_address |= !in_loop && board->store_address_ready >= address + LATE_CYCLES;
            instruction->late_data |= !in_loop && board->store_data_ready >= address + LATE_CYCLES;
        }
        if (flow->stores) {
            board->store_address_ready = address;
            board->store_data_ready = data;
        }
        unsigned done = MAX(address, data) + flow->latency;
        for (uint32_t registers = flow->writes; registers; registers &= registers - 1)
            board->ready[__builtin_ctz(registers)] = done;
        bool from_load = flow->loads || (board->loaded & flow->reads);
        board->loaded = from_load ? board->loaded | flow->writes : board->loaded & ~flow->writes;
        board->finish = MAX(board->finish, done);
    }
}

// QEMU keeps registers to itself between one access and the next.
static uint16_t find_cut(const struct block *block, const struct flow *flows)
{
    uint32_t hidden = 0;
    for (uint16_t i = 0; i < block->length; i++) {
        enum operation operation = block->instructions[i].operation;
        if (operation >= OPERATION_FLUSH && operation <= OPERATION_PREFETCH_TO_OWN && (hidden & flows[i].address_reads))
            return i;
        hidden = (operation == OPERATION_LOAD || operation == OPERATION_STORE ? 0 : hidden) | flows[i].writes;
    }
    return 0;
}

void dataflow_analyse(struct block *block, const struct flow *flows)
{
    // QEMU also ends a block at the end of a page. The next one that it translates then goes on from there.
    static struct scoreboard board;
    static uint64_t unfinished_at;
    if (block->instructions[0].address != unfinished_at)
        board = (struct scoreboard){0};
    const struct instruction *last = &block->instructions[block->length - 1];
    unfinished_at = block->branch == NO_BRANCH ? last->address + last->length : 0;

    unsigned start = board.finish;
    run(&board, block, flows, false);
    // In a loop, only what one turn hands to the next takes time.
    if (block->branch != NO_BRANCH && block->branch != INDIRECT_BRANCH && block->branch_distance == 0) {
        start = board.finish;
        run(&board, block, flows, true);
    }
    unsigned issue_cycles = (block->length + INSTRUCTIONS_A_CYCLE - 1U) / INSTRUCTIONS_A_CYCLE;
    block->cycles = MAX(board.finish - start, issue_cycles);
    block->cut = find_cut(block, flows);
}
