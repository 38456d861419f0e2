#include "measure/stage.h"

#include "arch/x86/memory.h"
#include "lib/random.h"

enum {
    /* New lines must be loaded, and show reuse, before they behave as they will from then on. */
    WARM_UP_ROUNDS = 3,
    MOST_ROUNDS_LOST = 100,
    HOT_ACCESSES = 1024,
    /* A four-byte load from here takes two lines, and so longer than the lowest latency threshold. */
    STRADDLING_OFFSET = LINE - 2,
};

bool stage_troubled(const struct stage *stage)
{
    return stage->result->measurement.trouble != TROUBLE_NONE;
}

void stage_give_up(struct stage *stage, enum trouble trouble, const char *format, ...)
{
    if (stage_troubled(stage))
        return;
    stage->result->measurement.trouble = trouble;
    struct text reason = TEXT_IN(stage->result->reason);
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&reason, format, arguments);
    va_end(arguments);
}

void stage_note_silence(struct stage *stage, uint32_t cpu)
{
    if (cpu != NO_CPU)
        stage_give_up(stage, TROUBLE_DISTURBED, "CPU %u does not answer", cpu);
}

static struct lines take_lines(const struct stage *stage)
{
    return pool_take(stage->supply->targets, stage->plan->layout.count, stage->plan->layout.stride);
}

void stage_take_lines(struct stage *stage, const struct supply *supply, struct effort effort)
{
    stage->supply = supply;
    stage->placement = (struct placement){take_lines(stage), supply->evictors, stage->plan->layout, effort};
    stage->unsettled_rounds = WARM_UP_ROUNDS;
    if (stage->plan->scenario->home != HOME_DEVICE)
        take_step((struct step){B, FLUSH}, &stage->placement);
}

const struct measured_loop *stage_loop(const struct stage *stage, enum role role)
{
    static const struct measured_loop *const special[] = {
        [LOOP_LOCKED] = &locked_loop,
        [LOOP_BLOCK_DATA] = &block_data_loop,
        [LOOP_BLOCK_ADDRESS] = &block_address_loop,
        [LOOP_RACE_L1] = &race_l1_loop,
        [LOOP_RACE_L2] = &race_l2_loop,
    };
    const struct scenario *scenario = stage->plan->scenario;
    if (role == ROLE_MAIN && scenario->loop != LOOP_PLAIN)
        return special[scenario->loop];
    return scenario->operation == OPERATION_STORE ? &plain_store_loop : &plain_load_loop;
}

/* Through a line that is never a target, since those are the first of their pairs. */
static void warm_translations(struct lines lines)
{
    uintptr_t last = lines.base + (uint64_t)(lines.count - 1) * lines.stride;
    for (uintptr_t page = lines.base & ~(LARGE_PAGE_SIZE - 1); page <= last; page += LARGE_PAGE_SIZE)
        (void)*(const volatile uint32_t *)(page + PAGE_SIZE - LINE);
}

static struct round run_loop(struct stage *stage, const struct measured_loop *loop, struct lines lines,
                             uint32_t accesses, uint64_t enable)
{
    uint64_t order = random_next(&stage->random);
    const struct walk walk = {
        .base = lines.base,
        .stride = lines.stride,
        .index_mask = lines.count - 1,
        .start = bits(order, 15, 0),
        .step = bits(order, 31, 16) | 1,
        .multiplier = bits(order, 47, 32) | 1,
        .accesses = accesses,
        .delay = stage->placement.effort.delay,
        .enable = enable,
    };
    return (struct round){.usable = true, .accesses = accesses, .ticks = loop->run(&walk)};
}

/* An SMI handler uses the caches. The round that it hit is lost, and so is the next, which restores the lines. */
static bool round_was_quiet(struct stage *stage)
{
    uint64_t smi_count = pmu_smi_count();
    if (smi_count != stage->smi_count) {
        stage->smi_count = smi_count;
        stage->result->smi_repeats++;
        stage->unsettled_rounds = (uint32_t)larger(stage->unsettled_rounds, 2);
    }
    if (!stage->unsettled_rounds) {
        stage->rounds_lost = 0;
        return true;
    }
    stage->unsettled_rounds--;
    if (++stage->rounds_lost > MOST_ROUNDS_LOST)
        stage_give_up(stage, TROUBLE_DISTURBED, "SMIs disturbed %u rounds in a row", MOST_ROUNDS_LOST);
    return false;
}

struct round stage_round(struct stage *stage, enum role role, uint64_t enable)
{
    const struct scenario *scenario = stage->plan->scenario;
    if (stage->plan->rotates)
        stage->placement.lines = take_lines(stage);
    for (const struct step *step = scenario->steps; step < scenario->steps + MAX_STEPS && step->action; step++)
        if (!stage_troubled(stage) && (role == ROLE_MAIN || step->action != FORGET_PAGES))
            stage_note_silence(stage, take_step(*step, &stage->placement));

    struct lines lines = stage->placement.lines;
    if (scenario->home != HOME_SMALL_PAGES && scenario->home != HOME_DEVICE)
        warm_translations(lines);
    if (stage->lengthened[role])
        lines.base += STRADDLING_OFFSET;
    uint32_t accesses = stage->placement.layout.hot ? HOT_ACCESSES : lines.count;
    struct round round = run_loop(stage, stage_loop(stage, role), lines, accesses, enable);
    round.usable = round_was_quiet(stage) && !stage_troubled(stage);
    return round;
}

struct round stage_reference_round(struct stage *stage, bool flushed)
{
    /* As in the scenarios that these stand for: two lines a page, or 4 KiB of them. */
    const struct placement reference = {.lines = flushed ? pool_take(stage->references, 128, 2048)
                                                         : pool_take(stage->references, 32, LINE_PAIR)};
    take_step((struct step){B, flushed ? FLUSH : WRITE}, &reference);
    warm_translations(reference.lines);
    return run_loop(stage, stage_loop(stage, ROLE_CONTROL), reference.lines,
                    flushed ? reference.lines.count : HOT_ACCESSES / 4, 0);
}
