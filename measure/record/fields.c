/* The fields that describe the sampled instruction. One wrong field must fail its own test and no other. */
#include "lib/bits.h"
#include "measure/record/inspection.h"
#include "measure/record/tests.h"
#include "scenarios/record_needs.h"

/* The fewest entries that an LBR group can be asked for. Architectural PEBS may hold fewer than the LBR's depth. */
enum { FEWEST_BRANCHES = 8 };

typedef void inspector(struct inspection *inspection, const struct sample *sample);

static void inspect_chosen(struct trial *trial, unsigned groups, inspector *inspect)
{
    trial->sampling.groups = groups;
    inspect_records(trial, &(struct field_test){.inspect = inspect});
}

static void inspect_cheapest(struct trial *trial, unsigned groups, inspector *inspect)
{
    trial_choose_cheapest(trial);
    inspect_chosen(trial, groups, inspect);
}

/* With the very events that the scenarios sample. */
static void inspect_loads_and_stores(struct trial *trial, unsigned groups_of_loads, inspector *inspect)
{
    trial_choose(trial, OPERATION_LOAD);
    inspect_chosen(trial, groups_of_loads, inspect);
    if (trial_is_open(trial) && trial_can_sample_stores(trial)) {
        trial_choose(trial, OPERATION_STORE);
        inspect_chosen(trial, 0, inspect);
    }
}

/* The turns of a lap's records rise. */
static bool expect_later_turn(struct inspection *inspection, const char *field, uint64_t turn)
{
    uint64_t last = inspection->trial->lap.registers[REGISTER_RDI] - 1;
    bool later = expect_within(inspection, field, turn, inspection->previous, last);
    if (later)
        inspection->previous = turn + 1;
    return later;
}

/* The eventing IP is the access. Format 1 has only the trap-like RIP, which is the instruction after it. */
static void inspect_ip(struct inspection *inspection, const struct sample *sample)
{
    const struct marked_loop *loop = inspection->trial->loop;
    expect_equal(inspection, "ip", sample->ip, sample->has_eventing_ip ? loop->access : loop->after_access);
}

void test_ip(struct trial *trial)
{
    inspect_loads_and_stores(trial, 0, inspect_ip);
}

/*
 * The address is one that the loop uses. Where a load's registers agree with each other on the turn, it is that
 * turn's, and so not one left over from an earlier access.
 */
static void inspect_address(struct inspection *inspection, const struct sample *sample)
{
    const struct lap *lap = &inspection->trial->lap;
    uint64_t turn = sample->registers[REGISTER_RCX];
    bool is_load = inspection->trial->sampling.operation == OPERATION_LOAD;
    if (!is_load || sample->registers[REGISTER_RSI] != lap_address(lap, turn)) {
        uint64_t offset = sample->address - lap->registers[REGISTER_RBP];
        turn = offset / SLOT_STRIDE % SLOT_COUNT + offset / sizeof(uint64_t) % SLOT_WORDS * SLOT_COUNT;
    }
    if (expect_present(inspection, "memory group", sample->has_memory))
        expect_equal(inspection, "address", sample->address, lap_address(lap, turn));
}

void test_address(struct trial *trial)
{
    inspect_loads_and_stores(trial, record_check_lacks(CHECK_GPR, trial->cpu) ? 0 : GROUP_REGISTERS, inspect_address);
}

/* Time stamps rise, and lie between those that RDTSC gave before and after the lap. */
static void inspect_tsc(struct inspection *inspection, const struct sample *sample)
{
    const struct trial *trial = inspection->trial;
    uint64_t earliest = inspection->previous ? inspection->previous + 1 : trial->lap_began;
    if (expect_within(inspection, "tsc", sample->tsc, earliest, trial->lap_ended))
        inspection->previous = sample->tsc;
}

void test_tsc(struct trial *trial)
{
    inspect_cheapest(trial, 0, inspect_tsc);
}

static uint64_t expected_register(const struct lap *lap, enum sample_register index, uint64_t turn)
{
    switch (index) {
    case REGISTER_RAX:
        return lap->registers[REGISTER_RBX] + 3 * turn;
    case REGISTER_RCX:
        return turn;
    case REGISTER_RDX:
        return ~lap->registers[REGISTER_R8];
    case REGISTER_RSI:
        return lap_address(lap, turn);
    default:
        return lap->registers[index];
    }
}

/* All sixteen registers and the flags stand as the access left them, and RIP is just past it. */
static void inspect_gpr(struct inspection *inspection, const struct sample *sample)
{
    const struct trial *trial = inspection->trial;
    uint64_t turn = sample->registers[REGISTER_RCX], next = trial->loop->after_access;
    if (!expect_present(inspection, "register group", sample->has_registers) ||
        !expect_later_turn(inspection, "rcx", turn))
        return;
    for (enum sample_register index = REGISTER_RAX; index < REGISTER_COUNT; index++)
        expect_equal(inspection, sample_register_name(index), sample->registers[index],
                     expected_register(&trial->lap, index, turn));
    expect_equal(inspection, "arithmetic flags", sample->registers[REGISTER_RFLAGS] & ARITHMETIC_FLAGS,
                 FLAGS_AT_ACCESS);
    /* Format 1 has no other IP, so there RIP belongs to the IP's test. */
    if (sample->has_eventing_ip)
        expect_within(inspection, "rip", sample->registers[REGISTER_RIP], next, next + PADDING_AFTER_ACCESS);
}

void test_gpr(struct trial *trial)
{
    inspect_cheapest(trial, GROUP_REGISTERS, inspect_gpr);
}

/* Fifteen registers hold their marks, and XMM0, which changes with every turn, is current. */
static void inspect_xmm(struct inspection *inspection, const struct sample *sample)
{
    const struct lap *lap = &inspection->trial->lap;
    const struct extended_registers *xmm = &sample->extended[EXTENDED_XMM];
    if (!expect_present(inspection, "XMM group", xmm->size))
        return;
    uint64_t turn = read_field(xmm->bytes, 0, sizeof(uint64_t)) - lap->xmm[0][0];
    expect_later_turn(inspection, "turn in xmm0", turn);
    for (unsigned lane = 1; lane < 2 * XMM_COUNT; lane++) {
        char name[16];
        TEXT_SET(name, "xmm%u %s", lane / 2, lane % 2 ? "high" : "low");
        expect_equal(inspection, name, read_field(xmm->bytes, lane * sizeof(uint64_t), sizeof(uint64_t)),
                     lap->xmm[lane / 2][lane % 2] + (lane == 1 ? turn * lap->xmm[1][1] : 0));
    }
}

void test_xmm(struct trial *trial)
{
    inspect_cheapest(trial, GROUP_XMM, inspect_xmm);
}

/* Every entry is one of the loop's three branches, the most recent first. */
static void inspect_lbr(struct inspection *inspection, const struct sample *sample)
{
    const struct trial *trial = inspection->trial;
    if (!expect_within(inspection, "LBR entries", sample->branch_count, FEWEST_BRANCHES, trial->cpu->pmu.lbr_depth))
        return;
    for (unsigned index = 0; index < sample->branch_count; index++) {
        struct branch branch = sample_branch(sample, index);
        expect_equal(inspection, "branch from", branch.from, trial->loop->branches[index % BRANCHES_PER_TURN].from);
        expect_equal(inspection, "branch to", branch.to, trial->loop->branches[index % BRANCHES_PER_TURN].to);
    }
}

void test_lbr(struct trial *trial)
{
    inspect_cheapest(trial, GROUP_BRANCHES, inspect_lbr);
}
