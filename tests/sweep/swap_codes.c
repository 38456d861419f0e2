/*
 * Usage: swap-codes LOG...
 * Judges fault-free logs of one machine again with each pair of the codes that their scenarios produced exchanged.
 * Prints `VARIANT OPERATION CODE CODE TEST` for each pair: the first test that then fails, or "-" if none does.
 */
#include "log/reader.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>

struct kept_test {
    char name[LOG_NAME_LIMIT + 1];
    struct measurement measurement;
};

struct produced {
    const struct variant *variant;
    enum operation operation;
    uint64_t value;
};

struct swap {
    struct reading reading;
    struct produced a, b;
};

static void keep_test(void *tests, const struct log_test *test)
{
    if (test->damaged || (test->verdict != VERDICT_PASS && test->verdict != VERDICT_SKIP))
        g_error("%s did not pass, so this is no fault-free log", test->name);
    struct kept_test kept = {.measurement = test->logged.measurement};
    g_strlcpy(kept.name, test->name, sizeof(kept.name));
    if (test->logged.present)
        g_array_append_val(tests, kept);
}

static int compare_codes(const void *left, const void *right)
{
    const struct produced *a = left, *b = right;
    if (a->variant != b->variant)
        return g_strcmp0(variant_name(a->variant), variant_name(b->variant));
    return a->operation != b->operation ? (int)a->operation - (int)b->operation
                                        : (a->value > b->value) - (a->value < b->value);
}

/* A code is produced if it names a source and makes up a tenth of a test's words; the model's strays stay far below. */
static void add_produced_codes(GArray *codes, const struct measurement *measurement)
{
    const struct judgement judgement = judge(measurement, &physical_reading);
    const enum operation operation = measurement->expectation.operation;
    for (uint32_t i = 0; i < measurement->histogram.word_count; i++) {
        const struct word_count *word = &measurement->histogram.words[i];
        struct produced code = {measurement->variant, operation,
                                variant_code(measurement->variant, operation, word->raw)};
        if (variant_meaning(code.variant, operation, word->raw).certainty == CERTAINTY_KNOWN &&
            word->count * 10 >= judgement.evidence + judgement.contradicting &&
            !g_array_binary_search(codes, &code, compare_codes, NULL)) {
            g_array_append_val(codes, code);
            g_array_sort(codes, compare_codes);
        }
    }
}

static struct meaning swapped_meaning(const struct reading *reading, const struct variant *variant,
                                      enum operation operation, uint64_t raw)
{
    const struct swap *swap = (const struct swap *)reading;
    uint64_t code = variant_code(variant, operation, raw);
    if (variant == swap->a.variant && operation == swap->a.operation &&
        (code == swap->a.value || code == swap->b.value))
        raw ^= swap->a.value ^ swap->b.value;
    return variant_meaning(variant, operation, raw);
}

static const char *first_failure(const GArray *tests, struct produced a, struct produced b)
{
    const struct swap swap = {{.name = "swap", .meaning = swapped_meaning}, a, b};
    for (unsigned i = 0; i < tests->len; i++) {
        const struct kept_test *test = &g_array_index(tests, struct kept_test, i);
        if (judge(&test->measurement, &swap.reading).verdict == VERDICT_FAIL)
            return test->name;
    }
    return "-";
}

static void read_log(const char *path, GArray *tests)
{
    static const struct log_listener listener = {.test = keep_test};
    static struct log_reader reader;
    g_autofree char *bytes = NULL;
    gsize length;
    if (!g_file_get_contents(path, &bytes, &length, NULL))
        g_error("cannot read %s", path);
    log_reader_start(&reader, &listener, tests);
    log_reader_feed(&reader, bytes, length);
    log_reader_finish(&reader);
}

int main(int argc, char **argv)
{
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(struct kept_test));
    g_autoptr(GArray) codes = g_array_new(FALSE, FALSE, sizeof(struct produced));
    for (int i = 1; i < argc; i++)
        read_log(argv[i], tests);
    for (unsigned i = 0; i < tests->len; i++)
        add_produced_codes(codes, &g_array_index(tests, struct kept_test, i).measurement);

    for (unsigned i = 0; i < codes->len; i++) {
        for (unsigned j = i + 1; j < codes->len; j++) {
            struct produced a = g_array_index(codes, struct produced, i), b = g_array_index(codes, struct produced, j);
            if (a.variant == b.variant && a.operation == b.operation)
                printf("%s %s 0x%" PRIx64 " 0x%" PRIx64 " %s\n", variant_name(a.variant),
                       log_operation_name(a.operation), a.value, b.value, first_failure(tests, a, b));
        }
    }
    return codes->len ? 0 : 1;
}
