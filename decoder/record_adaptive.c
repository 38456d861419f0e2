/* Formats 4 to 6: a basic group, then those that it names (Linux, struct pebs_basic in asm/perf_event.h). */
#include "decoder/record_formats.h"

#include "lib/bits.h"

#define HAS_MEMORY    BIT(0)
#define HAS_REGISTERS BIT(1)
#define HAS_XMM       BIT(2)
#define HAS_BRANCHES  BIT(3)
#define HAS_COUNTERS  (BIT(4) | BIT(5))

enum { BASIC_SIZE = 0x20, MEMORY_SIZE = 0x20, XMM_SIZE = 0x100 };

static bool take_memory(struct record_layout layout, struct cursor *groups, struct sample *sample)
{
    const uint8_t *group = cursor_take(groups, MEMORY_SIZE);
    if (group)
        set_memory(sample, layout, quadword_at(group, 0x00), group + 0x08);
    return group;
}

static bool take_xmm(struct cursor *groups, struct sample *sample)
{
    sample->extended[EXTENDED_XMM] = (struct extended_registers){cursor_take(groups, XMM_SIZE), XMM_SIZE};
    return sample->extended[EXTENDED_XMM].bytes;
}

static bool take_groups(struct record_layout layout, uint64_t header, struct cursor *groups, struct sample *sample)
{
    bool has_counters = layout.format >= RECORD_FORMAT_COUNTERS && (header & HAS_COUNTERS);
    return (!(header & HAS_MEMORY) || take_memory(layout, groups, sample)) &&
           (!(header & HAS_REGISTERS) || take_registers(groups, sample)) &&
           (!(header & HAS_XMM) || take_xmm(groups, sample)) &&
           (!(header & HAS_BRANCHES) || take_branches(groups, (unsigned)bits(header, 31, 24) + 1, sample)) &&
           (!has_counters || take_counters(groups, sample));
}

enum record_error parse_adaptive_record(struct record_layout layout, struct cursor *buffer, struct sample *sample)
{
    if (buffer->left < BASIC_SIZE)
        return RECORD_OVERRUNS;
    const uint8_t *basic = buffer->at;
    uint64_t header = quadword_at(basic, 0x00);
    sample->size = bits(header, 63, 48);
    struct cursor groups;
    enum record_error error = cursor_take_record(buffer, sample->size, BASIC_SIZE, &groups);
    if (error)
        return error;

    sample->has_eventing_ip = sample->has_tsc = true;
    sample->retire_latency = (uint16_t)bits(header, 47, 32);
    sample->ip = quadword_at(basic, 0x08);
    sample->applicable_counters = quadword_at(basic, 0x10);
    sample->tsc = quadword_at(basic, 0x18);
    if (!take_groups(layout, header, &groups, sample))
        return RECORD_UNDERSIZED;
    return groups.left ? RECORD_OVERSIZED : RECORD_OK;
}
