#include "decoder/record.h"

#include "decoder/record_formats.h"
#include "lib/bits.h"

size_t plain_record_size(unsigned format)
{
    switch (format) {
    case RECORD_FORMAT_MEMORY:
        return 0xb0;
    case RECORD_FORMAT_EVENTING_IP:
        return 0xc0;
    case RECORD_FORMAT_TSC:
        return 0xc8;
    case RECORD_FORMAT_ARCHITECTURAL:
        return 0x80;
    default:
        return 0x40;
    }
}

const char *record_error_name(enum record_error error)
{
    static const char *const names[] = {
        [RECORD_OK] = "no error",
        [RECORD_FORMAT_UNKNOWN] = "the record format is unknown",
        [RECORD_SIZE_ZERO] = "a record's size is zero",
        [RECORD_UNDERSIZED] = "a record is too small for its groups",
        [RECORD_OVERSIZED] = "a record is larger than its groups",
        [RECORD_OVERRUNS] = "a record overruns the write index",
        [RECORD_UNFINISHED] = "a record lacks its last fragment",
        [RECORD_HEADLESS] = "a fragment belongs to no record",
        [RECORD_BAD_INDEX] = "the write index is outside the buffer",
        [RECORD_PAST_BUFFER] = "the buffer was written past its end",
    };
    return names[error];
}

static enum record_error parse_record(struct record_layout layout, struct cursor *buffer, struct sample *sample)
{
    if (layout.format >= RECORD_FORMAT_MEMORY && layout.format <= RECORD_FORMAT_TSC)
        return parse_fixed_record(layout, buffer, sample);
    if (layout.format >= RECORD_FORMAT_ADAPTIVE && layout.format <= RECORD_FORMAT_COUNTERS)
        return parse_adaptive_record(layout, buffer, sample);
    if (layout.format == RECORD_FORMAT_ARCHITECTURAL)
        return parse_architectural_record(layout, buffer, sample);
    return RECORD_FORMAT_UNKNOWN;
}

enum record_error records_parse(struct record_layout layout, const uint8_t *bytes, size_t size, sample_handler *handle,
                                void *context)
{
    struct cursor buffer = {bytes, size};
    while (buffer.left) {
        struct sample sample = {.bytes = buffer.at};
        enum record_error error = parse_record(layout, &buffer, &sample);
        if (error)
            return error;
        if (sample.size)
            handle(context, &sample);
    }
    return RECORD_OK;
}

struct branch sample_branch(const struct sample *sample, unsigned index)
{
    const uint8_t *entry = sample->branches + index * BRANCH_SIZE;
    return (struct branch){quadword_at(entry, 0x00), quadword_at(entry, 0x08), quadword_at(entry, 0x10)};
}

uint64_t snapshot_counters(const struct counter_snapshot *snapshot)
{
    return (uint64_t)snapshot->fixed << 32 | snapshot->general;
}

uint64_t snapshot_value(const struct counter_snapshot *snapshot, unsigned counter)
{
    return quadword_at(snapshot->values, count_bits(snapshot_counters(snapshot) & (BIT(counter) - 1)) * QUADWORD);
}

const char *sample_register_name(enum sample_register index)
{
    static const char *const names[REGISTER_COUNT] = {"rflags", "rip", "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi",
                                                      "rdi",    "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
    return names[index];
}

const char *extended_part_name(enum extended_part part)
{
    static const char *const names[EXTENDED_PART_COUNT] = {"xmm",    "ymm-high", "r16-r31",
                                                           "opmask", "zmm-high", "zmm16-zmm31"};
    return names[part];
}
