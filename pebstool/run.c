#include "pebstool/run.h"

struct run *run_new(const char *input)
{
    struct run *run = g_new0(struct run, 1);
    run->store = g_string_chunk_new(4096);
    run->tests = g_array_new(FALSE, FALSE, sizeof(struct test));
    run->problems = g_ptr_array_new();
    g_autofree char *name = cli_printable(input);
    run->input = g_string_chunk_insert(run->store, name);
    for (size_t i = 0; i < LOG_HEADER_FIELDS; i++)
        if (log_header_fields[i].type == LOG_FIELD_STRING)
            G_STRUCT_MEMBER(const char *, &run->header, log_header_fields[i].offset) = "";
    return run;
}

void run_free(struct run *run)
{
    g_array_unref(run->tests);
    g_ptr_array_unref(run->problems);
    g_string_chunk_free(run->store);
    g_free(run);
}

const char *run_string(struct run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *string = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert_const(run->store, string);
}

void run_add_problem(struct run *run, const char *problem)
{
    g_ptr_array_add(run->problems, g_string_chunk_insert_const(run->store, problem));
}

char *run_title(const struct run *run)
{
    return run->boot ? g_strdup_printf("%s, boot %u", run->input, run->boot) : g_strdup(run->input);
}

char *run_identity(const struct run *run)
{
    const struct log_header *header = &run->header;
    GString *line = g_string_new(*header->brand ? header->brand : "unnamed processor");
    if (*header->product)
        g_string_append_printf(line, " in %s", header->product);
    g_string_append_printf(line, ", microcode 0x%x", header->microcode);
    if (*header->tag)
        g_string_append_printf(line, ", tag %s", header->tag);
    return g_string_free(line, FALSE);
}

char *run_header_value(const struct run *run, const struct log_header_field *field)
{
    if (field->type == LOG_FIELD_STRING)
        return g_strdup(G_STRUCT_MEMBER(const char *, &run->header, field->offset));
    return g_strdup_printf(field->type == LOG_FIELD_HEX ? "0x%x" : "%u",
                           G_STRUCT_MEMBER(uint32_t, &run->header, field->offset));
}

bool run_is_emulated(const struct run *run)
{
    return *run->header.hypervisor;
}

struct counts run_counts(const struct run *run)
{
    struct counts counts = {0};
    for (unsigned i = 0; i < run->tests->len; i++) {
        const struct test *test = test_at(run, i);
        if (test->damaged)
            counts.damaged++;
        else if (test_status(test) == STATUS_FAILED)
            counts.failed++;
        else if (test->known)
            counts.known++;
        else if (test->verdict == VERDICT_INCONCLUSIVE)
            counts.inconclusive++;
        else if (test->verdict == VERDICT_SKIP)
            counts.skipped++;
        else
            counts.passed++;
    }
    return counts;
}

bool run_is_complete(const struct run *run)
{
    return !run->problems->len && run->tests->len && test_at(run, 0)->verdict == VERDICT_PASS;
}

enum status test_status(const struct test *test)
{
    if (test->known)
        return STATUS_PASSED;
    if (test->objection || test->verdict == VERDICT_FAIL)
        return STATUS_FAILED;
    return test->verdict == VERDICT_INCONCLUSIVE ? STATUS_NO_VERDICT : STATUS_PASSED;
}

enum status run_status(const struct run *run)
{
    enum status status = run->problems->len ? STATUS_NO_VERDICT : STATUS_PASSED;
    for (unsigned i = 0; i < run->tests->len; i++)
        status = worse_status(status, test_status(test_at(run, i)));
    return status;
}

enum status worse_status(enum status a, enum status b)
{
    return a == STATUS_FAILED || b == STATUS_PASSED ? a : b;
}

const char *status_name(enum status status)
{
    return status == STATUS_PASSED ? "passed" : status == STATUS_FAILED ? "failed" : "no verdict";
}

/* Packed, a measurement is its bytes without the unused words of its two histograms, after a count of each. */
enum {
    WORDS_AT = offsetof(struct measurement, histogram.words),
    CONTROL_AT = offsetof(struct measurement, control.words),
    WORDS_SIZE = MAX_WORDS * sizeof(struct word_count),
    PIECES = 3,
};
G_STATIC_ASSERT(WORDS_AT < CONTROL_AT && MAX_WORDS <= UINT8_MAX);

struct piece {
    size_t start, end;
};

static struct piece piece_of(const uint8_t *word_counts, unsigned index)
{
    const struct piece pieces[PIECES] = {
        {0, WORDS_AT + word_counts[0] * sizeof(struct word_count)},
        {WORDS_AT + WORDS_SIZE, CONTROL_AT + word_counts[1] * sizeof(struct word_count)},
        {CONTROL_AT + WORDS_SIZE, sizeof(struct measurement)},
    };
    return pieces[index];
}

void test_keep_measurement(struct run *run, struct test *test, const struct measurement *measurement)
{
    uint8_t packed[2 + sizeof *measurement];
    packed[0] = (uint8_t)measurement->histogram.word_count;
    packed[1] = (uint8_t)measurement->control.word_count;
    size_t length = 2;
    for (unsigned i = 0; i < PIECES; i++) {
        struct piece piece = piece_of(packed, i);
        memcpy(packed + length, (const char *)measurement + piece.start, piece.end - piece.start);
        length += piece.end - piece.start;
    }
    test->packed = g_string_chunk_insert_len(run->store, (const char *)packed, (gssize)length);
}

bool test_measurement(const struct test *test, struct measurement *measurement)
{
    if (!test->packed)
        return false;
    const char *next = test->packed + 2;
    for (unsigned i = 0; i < PIECES; i++) {
        struct piece piece = piece_of((const uint8_t *)test->packed, i);
        memcpy((char *)measurement + piece.start, next, piece.end - piece.start);
        next += piece.end - piece.start;
    }
    return true;
}
