#include "decoder/record_formats.h"

#include "lib/bits.h"

enum { SNAPSHOT_HEADER_SIZE = 16, SNAPSHOT_HAS_METRICS = 3 };

const uint8_t *cursor_take(struct cursor *cursor, size_t size)
{
    if (size > cursor->left)
        return NULL;
    const uint8_t *taken = cursor->at;
    cursor->at += size;
    cursor->left -= size;
    return taken;
}

enum record_error cursor_take_record(struct cursor *buffer, size_t size, size_t header_size, struct cursor *groups)
{
    if (!size)
        return RECORD_SIZE_ZERO;
    if (size < header_size)
        return RECORD_UNDERSIZED;
    const uint8_t *record = cursor_take(buffer, size);
    if (!record)
        return RECORD_OVERRUNS;
    *groups = (struct cursor){record + header_size, size - header_size};
    return RECORD_OK;
}

uint64_t quadword_at(const uint8_t *bytes, size_t offset)
{
    return read_field(bytes, offset, QUADWORD);
}

void set_memory(struct sample *sample, struct record_layout layout, uint64_t address, const uint8_t *fields)
{
    uint64_t latency = quadword_at(fields, 0x08);
    sample->has_memory = true;
    sample->address = address;
    sample->source = quadword_at(fields, 0x00);
    sample->latency = (uint32_t)(layout.split_latency ? bits(latency, 47, 32) : bits(latency, 31, 0));
    sample->instruction_latency = layout.split_latency ? (uint32_t)bits(latency, 15, 0) : sample->latency;
    sample->transaction = quadword_at(fields, 0x10);
}

bool take_registers(struct cursor *groups, struct sample *sample)
{
    const uint8_t *group = cursor_take(groups, sizeof(sample->registers));
    if (!group)
        return false;
    sample->has_registers = true;
    __builtin_memcpy(sample->registers, group, sizeof(sample->registers));
    return true;
}

bool take_branches(struct cursor *groups, unsigned count, struct sample *sample)
{
    sample->branches = cursor_take(groups, count * BRANCH_SIZE);
    sample->branch_count = count;
    return sample->branches;
}

bool take_counters(struct cursor *groups, struct sample *sample)
{
    const uint8_t *header = cursor_take(groups, SNAPSHOT_HEADER_SIZE);
    if (!header)
        return false;
    struct counter_snapshot *snapshot = &sample->counters;
    *snapshot = (struct counter_snapshot){
        .general = (uint32_t)read_field(header, 0, 4),
        .fixed = (uint32_t)read_field(header, 4, 4),
        .has_metrics = read_field(header, 8, 4) == SNAPSHOT_HAS_METRICS,
    };
    size_t values_size = (count_bits(snapshot->general) + count_bits(snapshot->fixed)) * QUADWORD;
    snapshot->values = cursor_take(groups, values_size + (snapshot->has_metrics ? 2 * QUADWORD : 0));
    if (!snapshot->values)
        return false;
    if (snapshot->has_metrics) {
        snapshot->slots = quadword_at(snapshot->values, values_size);
        snapshot->metrics = quadword_at(snapshot->values, values_size + QUADWORD);
    }
    sample->has_counters = true;
    return true;
}
