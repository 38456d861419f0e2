/* pebstool records: the raw records in a log, field by field. */
#include "lib/bits.h"
#include "pebstool/commands.h"
#include "pebstool/explain.h"
#include "pebstool/load.h"

#include <inttypes.h>

enum { FIRST_FIXED_COUNTER = 32, BYTES_PER_ROW = 32 };

struct listing {
    char *only;
    unsigned boot; /* of the last record shown */
    const struct log_raw_record *record;
};

static void put_hex(const char *name, uint64_t value)
{
    printf("  %-20s 0x%" PRIx64 "\n", name, value);
}

static void put_decimal(const char *name, uint64_t value)
{
    printf("  %-20s %" PRIu64 "\n", name, value);
}

static void put_bytes(const char *name, const uint8_t *bytes, size_t size)
{
    for (size_t row = 0; row < size; row += BYTES_PER_ROW) {
        printf("  %-13s +0x%03zx", name, row);
        for (size_t at = row; at < MIN(size, row + BYTES_PER_ROW); at += sizeof(uint64_t))
            printf(" %016" PRIx64, read_field(bytes, at, MIN(size - at, sizeof(uint64_t))));
        putchar('\n');
    }
}

static void put_memory(const struct log_raw_record *record, const struct sample *sample)
{
    put_hex("address", sample->address);
    put_decimal("latency", sample->latency);
    if (record->layout.split_latency)
        put_decimal("instruction latency", sample->instruction_latency);
    put_hex("transaction", sample->transaction);
    put_hex("data source", sample->source);
    const struct variant *variant = variant_named(record->variant_name);
    if (!variant)
        return;
    g_autoptr(GString) explanation = g_string_new(NULL);
    explain_word(explanation, variant, record->operation, sample->source);
    fputs(explanation->str, stdout);
}

static void put_counters(const struct counter_snapshot *snapshot)
{
    uint64_t listed = snapshot->general | (uint64_t)snapshot->fixed << FIRST_FIXED_COUNTER;
    for (unsigned counter = 0; counter < 2 * FIRST_FIXED_COUNTER; counter++) {
        if (!(listed & BIT(counter)))
            continue;
        char name[32];
        TEXT_SET(name, "%s counter %u", counter < FIRST_FIXED_COUNTER ? "general" : "fixed",
                 counter % FIRST_FIXED_COUNTER);
        put_hex(name, snapshot_value(snapshot, counter));
    }
    if (snapshot->has_metrics) {
        put_hex("slots", snapshot->slots);
        put_hex("metrics", snapshot->metrics);
    }
}

static void put_sample(void *context, const struct sample *sample)
{
    const struct listing *listing = context;
    put_hex(sample->has_eventing_ip ? "eventing ip" : "next ip", sample->ip);
    put_hex("applicable counters", sample->applicable_counters);
    if (sample->has_tsc)
        put_decimal("tsc", sample->tsc);
    if (sample->retire_latency)
        put_decimal("retire latency", sample->retire_latency);
    if (sample->has_memory)
        put_memory(listing->record, sample);
    for (enum sample_register index = 0; sample->has_registers && index < REGISTER_COUNT; index++)
        put_hex(sample_register_name(index), sample->registers[index]);
    if (sample->shadow_stack_pointer)
        put_hex("ssp", sample->shadow_stack_pointer);
    for (enum extended_part part = 0; part < EXTENDED_PART_COUNT; part++)
        put_bytes(extended_part_name(part), sample->extended[part].bytes, sample->extended[part].size);
    for (unsigned i = 0; i < sample->branch_count; i++) {
        struct branch branch = sample_branch(sample, i);
        printf("  branch %-13u 0x%" PRIx64 " -> 0x%" PRIx64 ", info 0x%" PRIx64 "\n", i, branch.from, branch.to,
               branch.info);
    }
    if (sample->has_counters)
        put_counters(&sample->counters);
}

static void put_records(const struct run *run, const struct test *test, const GPtrArray *records, void *context)
{
    struct listing *listing = context;
    if (listing->only && !span_matches(span_of(listing->only), test->name))
        return;
    if (test->damaged)
        cli_warn("%s is damaged, so its records are left out", test->name);
    for (unsigned i = 0; i < records->len; i++) {
        if (listing->boot != run->boot) {
            g_autofree char *identity = run_identity(run);
            printf("Boot %u: %s%s\n\n", run->boot, identity, run_is_emulated(run) ? " (emulated)" : "");
            listing->boot = run->boot;
        }
        const struct log_raw_record *record = listing->record = records->pdata[i];
        printf("%s, record %u: a %s on %s, format %u, %u bytes\n", test->name, i + 1,
               log_operation_name(record->operation), record->variant_name, record->layout.format, record->size);
        enum record_error error = records_parse(record->layout, record->bytes, record->size, put_sample, listing);
        if (error != RECORD_OK) {
            printf("  malformed: %s\n", record_error_name(error));
            put_bytes("bytes", record->bytes, record->size);
        }
        putchar('\n');
    }
}

int command_records(int argc, char **argv)
{
    struct listing listing = {0};
    struct selection selection = {.on_test = put_records, .context = &listing, .wants_records = true};
    const GOptionEntry options[] = {
        {"test", 0, 0, G_OPTION_ARG_FILENAME, &listing.only, "Only tests whose whole name matches", "GLOB"},
        TAG_OPTION(selection),
        G_OPTION_ENTRY_NULL,
    };
    const struct usage usage = {"LOG",
                                "Explains the raw records in a log, field by field. The kernel logs some for each\n"
                                "failing test, and N for every test under its option dump=N.\n"
                                "Exit status: 0, or 3 if the log is damaged or cut short.",
                                options, 1, 1};
    g_auto(GStrv) paths = cli_parse(argc, argv, &usage);
    g_autoptr(GPtrArray) runs = load_runs(paths, &selection);
    enum status status = STATUS_PASSED;
    for (unsigned i = 0; i < runs->len; i++)
        if (warn_of_problems(runs->pdata[i]))
            status = STATUS_NO_VERDICT;
    if (!listing.boot)
        cli_warn("no raw records were found; the kernel option dump=N logs some");
    return (int)status;
}
