/*
 * Architectural PEBS: a record is one or more fragments, each with a header that names its groups, and null records
 * may stand before any of them (Linux, struct arch_pebs_header in asm/perf_event.h).
 */
#include "decoder/record_formats.h"

#include "lib/bits.h"

#define CONTINUED     BIT(31)
#define HAS_REGISTERS BIT(61)
#define HAS_MEMORY    BIT(62)
#define HAS_BASIC     BIT(63)

#define RETIRE_LATENCY_VALID BIT(16)

enum {
    HEADER_SIZE = 16,
    BASIC_SIZE = 48,
    MEMORY_SIZE = 64,
    REGISTERS_TAIL_SIZE = 16,
    EXTENDED_HEADER_SIZE = 16,
    LARGEST_EXTENDED_PART = 1024,
    BRANCH_HEADER_SIZE = 48,
    BRANCHES_AS_DEPTH = 3,
    /* The write index moves in steps of 16 bytes, so some padding must exist; how much is unconfirmed. */
    MOST_PADDING = 63,
};

/* In the record's order. */
static const struct {
    uint8_t header_bit, xsave_bit;
    uint16_t size;
} extended_parts[EXTENDED_PART_COUNT] = {
    [EXTENDED_XMM] = {49, 1, 256},      [EXTENDED_YMM_HIGH] = {50, 2, 256},
    [EXTENDED_R16_R31] = {51, 19, 128}, [EXTENDED_OPMASK] = {53, 5, 64},
    [EXTENDED_ZMM_HIGH] = {54, 6, 512}, [EXTENDED_ZMM16_ZMM31] = {55, 7, LARGEST_EXTENDED_PART},
};

static bool take_basic(struct cursor *groups, struct sample *sample)
{
    const uint8_t *group = cursor_take(groups, BASIC_SIZE);
    if (!group)
        return false;
    sample->has_eventing_ip = sample->has_tsc = true;
    sample->ip = quadword_at(group, 0x00);
    sample->applicable_counters = quadword_at(group, 0x08);
    sample->tsc = quadword_at(group, 0x10);
    uint64_t retire = quadword_at(group, 0x18);
    sample->retire_latency = retire & RETIRE_LATENCY_VALID ? (uint16_t)retire : 0;
    return true;
}

static bool take_memory(struct record_layout layout, struct cursor *groups, struct sample *sample)
{
    const uint8_t *group = cursor_take(groups, MEMORY_SIZE);
    if (group)
        set_memory(sample, layout, quadword_at(group, 0x00), group + 0x28);
    return group;
}

static bool take_registers_and_tail(struct cursor *groups, struct sample *sample)
{
    const uint8_t *tail = take_registers(groups, sample) ? cursor_take(groups, REGISTERS_TAIL_SIZE) : NULL;
    if (tail)
        sample->shadow_stack_pointer = quadword_at(tail, 0x00);
    return tail;
}

/* A part in its initial state takes its room but is not written, and XSTATE_BV says so. */
static bool take_extended(uint64_t header, struct cursor *groups, struct sample *sample)
{
    static const uint8_t initial_state[LARGEST_EXTENDED_PART];
    const uint8_t *group = cursor_take(groups, EXTENDED_HEADER_SIZE);
    if (!group)
        return false;
    uint64_t written = quadword_at(group, 0x00);
    for (unsigned part = 0; part < EXTENDED_PART_COUNT; part++) {
        if (!(header & BIT(extended_parts[part].header_bit)))
            continue;
        const uint8_t *bytes = cursor_take(groups, extended_parts[part].size);
        if (!bytes)
            return false;
        sample->extended[part].bytes = written & BIT(extended_parts[part].xsave_bit) ? bytes : initial_state;
        sample->extended[part].size = extended_parts[part].size;
    }
    return true;
}

static bool take_branch_group(unsigned amount, struct cursor *groups, struct sample *sample)
{
    const uint8_t *group = cursor_take(groups, BRANCH_HEADER_SIZE);
    if (!group)
        return false;
    unsigned depth = (unsigned)bits(quadword_at(group, 0x10), 7, 0);
    return take_branches(groups, amount == BRANCHES_AS_DEPTH ? depth : amount * 8, sample);
}

static bool take_groups(struct record_layout layout, uint64_t header, struct cursor *groups, struct sample *sample)
{
    unsigned branches = (unsigned)bits(header, 41, 40);
    return (!(header & HAS_BASIC) || take_basic(groups, sample)) &&
           (!(header & HAS_MEMORY) || take_memory(layout, groups, sample)) &&
           (!(header & HAS_REGISTERS) || take_registers_and_tail(groups, sample)) &&
           (!bits(header, 55, 49) || take_extended(header, groups, sample)) &&
           (!branches || take_branch_group(branches, groups, sample)) &&
           (!bits(header, 39, 35) || take_counters(groups, sample));
}

enum record_error parse_architectural_record(struct record_layout layout, struct cursor *buffer, struct sample *sample)
{
    for (bool begun = false; buffer->left;) {
        if (buffer->left < HEADER_SIZE)
            return RECORD_OVERRUNS;
        uint64_t header = quadword_at(buffer->at, 0x00);
        struct cursor groups;
        enum record_error error = cursor_take_record(buffer, bits(header, 15, 0), HEADER_SIZE, &groups);
        if (error)
            return error;

        bool is_null = !bits(header, 63, 16);
        if (is_null && !begun)
            return RECORD_OK;
        if (is_null)
            continue;
        if (begun == !!(header & HAS_BASIC))
            return begun ? RECORD_UNFINISHED : RECORD_HEADLESS;
        begun = true;

        if (!take_groups(layout, header, &groups, sample))
            return RECORD_UNDERSIZED;
        if (groups.left > MOST_PADDING)
            return RECORD_OVERSIZED;
        if (!(header & CONTINUED)) {
            sample->size = (size_t)(buffer->at - sample->bytes);
            return RECORD_OK;
        }
    }
    return RECORD_UNFINISHED;
}
