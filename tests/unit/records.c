#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "lib/random.h"
#include "tests/unit/support/record_builder.h"
#include "tests/unit/support/record_reader.h"

enum { RECORDS_PER_BUFFER = 8, SEEDS = 200 };

static const struct record_layout layouts[] = {{1, false}, {2, false}, {3, false}, {4, false},
                                               {4, true},  {5, true},  {6, true},  {0xf, true}};
static const struct record_layout adaptive = {4, true}, architectural = {0xf, true};

struct built_buffer {
    struct record_builder builder;
    struct built_record records[RECORDS_PER_BUFFER];
    size_t compared;
};

static struct built_buffer *build_buffer(struct record_layout layout, uint64_t seed)
{
    struct built_buffer *buffer = g_new0(struct built_buffer, 1);
    buffer->builder.layout = layout;
    buffer->builder.seed = seed;
    for (size_t index = 0; index < RECORDS_PER_BUFFER; index++)
        build_record(&buffer->builder, &buffer->records[index]);
    return buffer;
}

#define ASSERT_SAME(field) assert_int_equal(found->field, built->sample.field)

static void compare_optional_groups(const struct sample *found, const struct built_record *built)
{
    static const uint8_t zeros[1024];
    for (unsigned part = 0; part < EXTENDED_PART_COUNT; part++) {
        const uint8_t *bytes = built->sample.extended[part].bytes;
        ASSERT_SAME(extended[part].size);
        assert_memory_equal(found->extended[part].bytes, bytes ? bytes : zeros, found->extended[part].size);
    }
    ASSERT_SAME(branch_count);
    for (unsigned index = 0; index < found->branch_count; index++) {
        struct branch branch = sample_branch(found, index);
        assert_memory_equal(&branch, &built->branches[index], sizeof(branch));
    }
    ASSERT_SAME(has_counters);
    ASSERT_SAME(counters.general);
    ASSERT_SAME(counters.fixed);
    ASSERT_SAME(counters.has_metrics);
    ASSERT_SAME(counters.slots);
    ASSERT_SAME(counters.metrics);
    for (unsigned counter = 0; counter < 64; counter++)
        if (snapshot_counters(&found->counters) & BIT(counter))
            assert_int_equal(snapshot_value(&found->counters, counter), built->counters[counter]);
}

static void compare(void *context, const struct sample *found)
{
    struct built_buffer *buffer = context;
    assert_true(buffer->compared < RECORDS_PER_BUFFER);
    const struct built_record *built = &buffer->records[buffer->compared++];
    assert_ptr_equal(found->bytes, built->sample.bytes);
    ASSERT_SAME(size);
    ASSERT_SAME(has_memory);
    ASSERT_SAME(has_eventing_ip);
    ASSERT_SAME(has_tsc);
    ASSERT_SAME(has_registers);
    ASSERT_SAME(ip);
    ASSERT_SAME(applicable_counters);
    ASSERT_SAME(tsc);
    ASSERT_SAME(retire_latency);
    ASSERT_SAME(address);
    ASSERT_SAME(source);
    ASSERT_SAME(latency);
    ASSERT_SAME(instruction_latency);
    ASSERT_SAME(transaction);
    ASSERT_SAME(shadow_stack_pointer);
    assert_memory_equal(found->registers, built->sample.registers, sizeof(found->registers));
    compare_optional_groups(found, built);
}

/* Parses a copy of exactly that size, so that the sanitizer guards both ends. */
static enum record_error parse_copy(struct record_layout layout, const void *bytes, size_t size,
                                    struct reading_tally *tally)
{
    g_autofree uint8_t *copy = g_memdup2(bytes, size);
    *tally = (struct reading_tally){0};
    return records_parse(layout, copy, size, read_whole_sample, tally);
}

static void every_field_of_every_format_comes_back(void **state)
{
    (void)state;
    for (size_t run = 0; run < SEEDS * COUNT_OF(layouts); run++) {
        struct record_layout layout = layouts[run % COUNT_OF(layouts)];
        g_autofree struct built_buffer *buffer = build_buffer(layout, run);
        assert_int_equal(records_parse(layout, buffer->builder.bytes, buffer->builder.size, compare, buffer),
                         RECORD_OK);
        assert_int_equal(buffer->compared, RECORDS_PER_BUFFER);
    }
}

static void a_record_cut_short_is_an_error_and_earlier_ones_survive(void **state)
{
    (void)state;
    for (uint64_t run = 0, seed = 1; run < SEEDS * COUNT_OF(layouts); run++) {
        struct record_layout layout = layouts[run % COUNT_OF(layouts)];
        g_autofree struct built_buffer *buffer = build_buffer(layout, run);
        size_t victim = random_next(&seed) % RECORDS_PER_BUFFER;
        const struct sample *sample = &buffer->records[victim].sample;
        size_t size = (size_t)(sample->bytes - buffer->builder.bytes) + 1 + random_next(&seed) % (sample->size - 1);
        struct reading_tally tally;
        enum record_error error = parse_copy(layout, buffer->builder.bytes, size, &tally);
        assert_true(error == RECORD_OVERRUNS || error == RECORD_UNFINISHED);
        assert_int_equal(tally.records, victim);
    }
}

static void damaged_headers_never_lead_outside_the_buffer(void **state)
{
    (void)state;
    size_t errors = 0;
    for (uint64_t run = 0, seed = 2; run < 10 * SEEDS * COUNT_OF(layouts); run++) {
        struct record_layout layout = layouts[run % COUNT_OF(layouts)];
        g_autofree struct built_buffer *buffer = build_buffer(layout, run);
        struct record_builder *builder = &buffer->builder;
        size_t header =
            (size_t)(buffer->records[random_next(&seed) % RECORDS_PER_BUFFER].sample.bytes - builder->bytes);
        builder->bytes[header + random_next(&seed) % 8] ^= (uint8_t)random_next(&seed);
        builder->bytes[random_next(&seed) % builder->size] ^= (uint8_t)random_next(&seed);
        struct reading_tally tally;
        errors += parse_copy(layout, builder->bytes, builder->size, &tally) != RECORD_OK;
        assert_true(tally.bytes <= builder->size);
    }
    assert_true(errors > SEEDS);
}

static void keep(void *context, const struct sample *sample)
{
    *(struct sample *)context = *sample;
}

/* These offsets are those of the SDM and of the structures in Linux, apart from the builder. */
static void fields_stand_at_the_published_offsets(void **state)
{
    (void)state;
    static const struct {
        struct record_layout layout;
        uint64_t header;
        size_t size, ip, tsc, address, source, rbx;
    } cases[] = {
        {{3, false}, 0, 0xc8, 0xb0, 0xc0, 0x98, 0xa0, 0x18},
        {{5, true}, 0x00d0000000000003, 0xd0, 0x08, 0x18, 0x20, 0x28, 0x68},
        {{0xf, true}, 0xe000000040000120, 0x120, 0x10, 0x20, 0x40, 0x68, 0xa8},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        uint64_t words[64] = {cases[index].header};
        for (size_t word = 1; word < COUNT_OF(words); word++)
            words[word] = word * 8;
        struct sample sample = {0};
        assert_int_equal(records_parse(cases[index].layout, (uint8_t *)words, cases[index].size, keep, &sample), 0);
        assert_int_equal(sample.ip, cases[index].ip);
        assert_int_equal(sample.tsc, cases[index].tsc);
        assert_int_equal(sample.address, cases[index].address);
        assert_int_equal(sample.source, cases[index].source);
        assert_int_equal(sample.registers[REGISTER_RBX], cases[index].rbx);
    }
}

static void each_malformation_has_its_name(void **state)
{
    (void)state;
    const struct {
        struct record_layout layout;
        size_t size;
        uint64_t words[16];
        enum record_error error;
    } cases[] = {
        {{0, false}, 128, {0}, RECORD_FORMAT_UNKNOWN},
        {{7, true}, 128, {0}, RECORD_FORMAT_UNKNOWN},
        {adaptive, 64, {0x0000000000000001}, RECORD_SIZE_ZERO},
        {adaptive, 64, {0x0008000000000000}, RECORD_UNDERSIZED},
        {adaptive, 64, {0x0020000000000001}, RECORD_UNDERSIZED},
        {adaptive, 128, {0x0080000000000001}, RECORD_OVERSIZED},
        {adaptive, 64, {0x0080000000000001}, RECORD_OVERRUNS},
        {architectural, 128, {0}, RECORD_SIZE_ZERO},
        {architectural, 128, {0x8000000080000040}, RECORD_SIZE_ZERO},
        {architectural, 128, {0xc000000000000040}, RECORD_UNDERSIZED},
        {architectural, 128, {0x8000000000000080}, RECORD_OVERSIZED},
        {architectural, 128, {0xc000000000000090}, RECORD_OVERRUNS},
        {architectural, 64, {0x8000000080000040}, RECORD_UNFINISHED},
        {architectural, 80, {0x8000000080000040, [8] = 0x10}, RECORD_UNFINISHED},
        {architectural, 128, {0x8000000080000040, [8] = 0x8000000000000040}, RECORD_UNFINISHED},
        {architectural, 80, {0x4000000000000050}, RECORD_HEADLESS},
        {architectural, 48, {0x10, [2] = 0x20}, RECORD_OK},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        struct reading_tally tally;
        enum record_error error = parse_copy(cases[index].layout, cases[index].words, cases[index].size, &tally);
        assert_string_equal(record_error_name(error), record_error_name(cases[index].error));
        assert_int_equal(tally.records, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_of_every_format_comes_back),
        cmocka_unit_test(a_record_cut_short_is_an_error_and_earlier_ones_survive),
        cmocka_unit_test(damaged_headers_never_lead_outside_the_buffer),
        cmocka_unit_test(fields_stand_at_the_published_offsets),
        cmocka_unit_test(each_malformation_has_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
