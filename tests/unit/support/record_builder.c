#include "tests/unit/support/record_builder.h"

#include <string.h>

#include "lib/bits.h"
#include "lib/random.h"

static uint64_t below(struct record_builder *builder, uint64_t limit)
{
    return random_next(&builder->seed) % limit;
}

static uint64_t put(struct record_builder *builder, uint64_t value)
{
    memcpy(builder->bytes + builder->size, &value, sizeof(value));
    builder->size += sizeof(value);
    return value;
}

static uint64_t put_random(struct record_builder *builder)
{
    return put(builder, random_next(&builder->seed));
}

static const uint8_t *put_noise(struct record_builder *builder, size_t size)
{
    const uint8_t *start = builder->bytes + builder->size;
    for (size_t done = 0; done < size; done += 8)
        put_random(builder);
    return start;
}

static void put_source_and_latency(struct record_builder *builder, struct sample *sample)
{
    sample->has_memory = true;
    sample->source = put_random(builder);
    uint64_t latency = put_random(builder);
    sample->latency = builder->layout.split_latency ? (uint16_t)(latency >> 32) : (uint32_t)latency;
    sample->instruction_latency = builder->layout.split_latency ? (uint16_t)latency : (uint32_t)latency;
}

static void put_registers(struct record_builder *builder, struct sample *sample)
{
    sample->has_registers = true;
    for (unsigned index = 0; index < REGISTER_COUNT; index++)
        sample->registers[index] = put_random(builder);
}

static void put_branches(struct record_builder *builder, struct built_record *built, unsigned count)
{
    built->sample.branch_count = count;
    for (unsigned index = 0; index < count; index++) {
        built->branches[index].from = put_random(builder);
        built->branches[index].to = put_random(builder);
        built->branches[index].info = put_random(builder);
    }
}

static void put_counters(struct record_builder *builder, struct built_record *built)
{
    struct counter_snapshot *snapshot = &built->sample.counters;
    built->sample.has_counters = true;
    snapshot->general = (uint32_t)below(builder, 1 << 10);
    snapshot->fixed = (uint32_t)below(builder, 1 << 7);
    snapshot->has_metrics = below(builder, 2);
    uint64_t listed = put(builder, (uint64_t)snapshot->fixed << 32 | snapshot->general);
    put(builder, snapshot->has_metrics ? 3 : 0);
    for (unsigned counter = 0; counter < 64; counter++)
        if (listed & BIT(counter))
            built->counters[counter] = put_random(builder);
    if (snapshot->has_metrics) {
        snapshot->slots = put_random(builder);
        snapshot->metrics = put_random(builder);
    }
}

static void put_basic(struct record_builder *builder, struct sample *sample)
{
    sample->has_eventing_ip = sample->has_tsc = true;
    sample->ip = put_random(builder);
    sample->applicable_counters = put_random(builder);
    sample->tsc = put_random(builder);
}

static void build_fixed(struct record_builder *builder, struct sample *sample)
{
    static const enum sample_register order[] = {REGISTER_RFLAGS, REGISTER_RIP, REGISTER_RAX, REGISTER_RBX,
                                                 REGISTER_RCX,    REGISTER_RDX, REGISTER_RSI, REGISTER_RDI,
                                                 REGISTER_RBP,    REGISTER_RSP};
    sample->has_registers = true;
    for (unsigned slot = 0; slot < REGISTER_COUNT; slot++)
        sample->registers[slot < COUNT_OF(order) ? order[slot] : slot] = put_random(builder);
    sample->applicable_counters = put_random(builder);
    sample->address = put_random(builder);
    put_source_and_latency(builder, sample);
    sample->has_eventing_ip = builder->layout.format >= 2;
    sample->ip = sample->has_eventing_ip ? put_random(builder) : sample->registers[REGISTER_RIP];
    sample->transaction = sample->has_eventing_ip ? put_random(builder) : 0;
    sample->has_tsc = builder->layout.format == 3;
    sample->tsc = sample->has_tsc ? put_random(builder) : 0;
}

static void finish_header(struct record_builder *builder, size_t start, uint64_t header, unsigned size_shift)
{
    header |= (uint64_t)(builder->size - start) << size_shift;
    memcpy(builder->bytes + start, &header, sizeof(header));
}

static void build_adaptive(struct record_builder *builder, struct built_record *built)
{
    struct sample *sample = &built->sample;
    size_t start = builder->size;
    uint64_t groups = below(builder, builder->layout.format == 6 ? 64 : 16);
    sample->retire_latency = (uint16_t)put_random(builder);
    put_basic(builder, sample);
    if (groups & 1) {
        sample->address = put_random(builder);
        put_source_and_latency(builder, sample);
        sample->transaction = put_random(builder);
    }
    if (groups & 2)
        put_registers(builder, sample);
    if (groups & 4)
        sample->extended[EXTENDED_XMM] = (struct extended_registers){put_noise(builder, 256), 256};
    if (groups & 8) {
        put_branches(builder, built, (unsigned)below(builder, BUILDER_MOST_BRANCHES) + 1);
        groups |= (uint64_t)(sample->branch_count - 1) << 24;
    }
    if (groups & 0x30)
        put_counters(builder, built);
    finish_header(builder, start, groups | (uint64_t)sample->retire_latency << 32, 48);
}

static uint64_t put_extended(struct record_builder *builder, struct sample *sample)
{
    static const unsigned header_bits[] = {49, 50, 51, 53, 54, 55}, xsave_bits[] = {1, 2, 19, 5, 6, 7};
    static const size_t sizes[] = {256, 256, 128, 64, 512, 1024};
    uint64_t parts = below(builder, 63) + 1, written = put_random(builder), header = 0;
    put_random(builder);
    for (unsigned part = 0; part < EXTENDED_PART_COUNT; part++) {
        if (!(parts & BIT(part)))
            continue;
        const uint8_t *bytes = put_noise(builder, sizes[part]);
        sample->extended[part].bytes = written & BIT(xsave_bits[part]) ? bytes : NULL;
        sample->extended[part].size = sizes[part];
        header |= BIT(header_bits[part]);
    }
    return header;
}

enum architectural_group { MEMORY, REGISTERS, EXTENDED, BRANCHES, COUNTERS, GROUP_COUNT };

/* Returns the group's header bits. */
static uint64_t put_architectural_group(struct record_builder *builder, struct built_record *built,
                                        enum architectural_group group)
{
    struct sample *sample = &built->sample;
    switch (group) {
    case MEMORY:
        sample->address = put_random(builder);
        put_noise(builder, 32);
        put_source_and_latency(builder, sample);
        sample->transaction = put_random(builder);
        return BIT(62);
    case REGISTERS:
        put_registers(builder, sample);
        sample->shadow_stack_pointer = put_random(builder);
        put_random(builder);
        return BIT(61);
    case EXTENDED:
        return put_extended(builder, sample);
    case BRANCHES: {
        uint64_t amount = below(builder, 3) + 1;
        put_noise(builder, 16);
        uint64_t depth = put(builder, 8 * (below(builder, 4) + 1));
        put_noise(builder, 24);
        put_branches(builder, built, (unsigned)(amount == 3 ? depth : 8 * amount));
        return amount << 40;
    }
    default:
        put_counters(builder, built);
        put_noise(builder, builder->size % 16);
        return (below(builder, 31) + 1) << 35;
    }
}

static void put_null_records(struct record_builder *builder)
{
    for (uint64_t count = below(builder, 3); count; count--) {
        size_t start = builder->size;
        put_noise(builder, 16 * (below(builder, 3) + 1));
        finish_header(builder, start, 0, 0);
    }
}

static void build_architectural(struct record_builder *builder, struct built_record *built)
{
    put_null_records(builder);
    size_t start = builder->size;
    built->sample.bytes = put_noise(builder, 16);
    put_basic(builder, &built->sample);
    uint64_t retire = put_random(builder), header = BIT(63);
    built->sample.retire_latency = retire & BIT(16) ? (uint16_t)retire : 0;
    put_noise(builder, 16);
    for (enum architectural_group group = MEMORY; group < GROUP_COUNT; group++) {
        if (below(builder, 2))
            continue;
        if (!below(builder, 4)) {
            finish_header(builder, start, header | BIT(31) | BIT(30), 0);
            put_null_records(builder);
            start = builder->size;
            put_noise(builder, 16);
            header = 0;
        }
        header |= put_architectural_group(builder, built, group);
    }
    finish_header(builder, start, header | BIT(30), 0);
}

void build_record(struct record_builder *builder, struct built_record *built)
{
    *built = (struct built_record){.sample.bytes = builder->bytes + builder->size};
    if (builder->layout.format <= 3)
        build_fixed(builder, &built->sample);
    else if (builder->layout.format <= 6)
        build_adaptive(builder, built);
    else
        build_architectural(builder, built);
    built->sample.size = (size_t)(builder->bytes + builder->size - built->sample.bytes);
}
