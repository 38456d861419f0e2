/*
 * Usage: judge CONSOLE RECORDS
 * Holds the samples that Linux reported against the patterns, and against what our parser and decoder make of the very
 * records that the model wrote. Prints a line for each pattern; exits with 1 if one failed or the run was cut short.
 */
#include "decoder/record.h"
#include "decoder/variant.h"
#include "tests/linux/truth.h"

#include <err.h>
#include <glib.h>
#include <stdio.h>

enum { FEWEST_SAMPLES = 24, TRUE_PERCENT = 70, MOST_FIELDS = 160 };

/* A sample line's first numbers. The registers and the branches follow, where they were asked for. */
enum { FIELD_IP, FIELD_ADDRESS, FIELD_DATA_SRC, FIELD_LATENCY, PLAIN_FIELDS };

struct fields {
    uint64_t values[MOST_FIELDS];
    unsigned count;
};

struct pattern {
    char name[32];
    uint64_t ip, first, stride, count;
    unsigned own, true_ones, misplaced, differing;
    uint64_t untrue_example;
};

struct judge {
    char *bytes;
    size_t size;
    GArray *records; /* of struct sample */
    unsigned next_record;
    char kind[16];
    const struct variant *variant;
    struct pattern pattern;
    bool failed, ended;
};

static void add(struct fields *fields, uint64_t value)
{
    if (fields->count < MOST_FIELDS)
        fields->values[fields->count++] = value;
}

static struct fields read_numbers(const char *text)
{
    struct fields fields = {0};
    for (char *end;; text = end) {
        uint64_t value = g_ascii_strtoull(text, &end, 16);
        if (end == text)
            return fields;
        add(&fields, value);
    }
}

static void add_groups(struct fields *fields, const struct sample *record)
{
    static const enum sample_register perf_order[] = {REGISTER_RAX, REGISTER_RBX, REGISTER_RCX, REGISTER_RDX,
                                                      REGISTER_RSI, REGISTER_RDI, REGISTER_RBP, REGISTER_RSP};
    for (unsigned index = 0; index < G_N_ELEMENTS(perf_order); index++)
        add(fields, record->registers[perf_order[index]]);
    for (unsigned index = REGISTER_R8; index < REGISTER_COUNT; index++)
        add(fields, record->registers[index]);
    const struct extended_registers *xmm = &record->extended[EXTENDED_XMM];
    for (size_t lane = 0; lane < xmm->size / sizeof(uint64_t); lane++)
        add(fields, ((const uint64_t *)xmm->bytes)[lane]);
    for (unsigned index = 0; index < record->branch_count; index++) {
        add(fields, sample_branch(record, index).from);
        add(fields, sample_branch(record, index).to);
    }
}

/*
 * Linux drops the records of its own accesses. It also drops one whose status it had just cleared, unless
 * IA32_PEBS_ENABLE has a single bit set: before format 3, that is so only for Haswell's stores.
 */
static const struct sample *find_record(struct judge *judge, const struct fields *linux_sample,
                                        enum operation operation)
{
    for (unsigned index = judge->next_record; index < judge->records->len; index++) {
        const struct sample *record = &g_array_index(judge->records, struct sample, index);
        if ((record->applicable_counters || (operation == OPERATION_STORE && record->has_eventing_ip)) &&
            record->ip == linux_sample->values[FIELD_IP] && record->address == linux_sample->values[FIELD_ADDRESS]) {
            judge->next_record = index + 1;
            return record;
        }
    }
    return NULL;
}

static void compare_with_ours(struct judge *judge, const struct fields *theirs)
{
    enum operation operation = g_str_has_prefix(judge->pattern.name, "store.") ? OPERATION_STORE : OPERATION_LOAD;
    const struct sample *record = find_record(judge, theirs, operation);
    struct fields ours = {0};
    if (record) {
        ours = (struct fields){
            {record->ip, record->address, variant_data_src(judge->variant, operation, record->source), record->latency},
            PLAIN_FIELDS};
        if (theirs->count > PLAIN_FIELDS)
            add_groups(&ours, record);
    }
    for (unsigned field = 0; field < MOST_FIELDS; field++)
        if (ours.values[field] != theirs->values[field]) {
            if (!judge->pattern.differing++)
                printf("# field %u of a sample: Linux has 0x%lx, we have 0x%lx\n", field, theirs->values[field],
                       ours.values[field]);
            return;
        }
}

/* The few other accesses of the process are sampled too. They have neither the loop's IP nor its addresses. */
static void judge_sample(struct judge *judge, const struct fields *sample)
{
    struct pattern *pattern = &judge->pattern;
    uint64_t offset = sample->values[FIELD_ADDRESS] - pattern->first;
    bool own_ip = sample->values[FIELD_IP] == pattern->ip;
    bool own_address = offset % pattern->stride == 0 && offset / pattern->stride < pattern->count;
    pattern->misplaced += own_ip != own_address;
    compare_with_ours(judge, sample);
    if (!own_ip || !own_address)
        return;
    pattern->own++;
    if (is_true_of(pattern->name, sample->values[FIELD_DATA_SRC]))
        pattern->true_ones++;
    else
        pattern->untrue_example = sample->values[FIELD_DATA_SRC];
}

static void conclude_pattern(struct judge *judge)
{
    const struct pattern *pattern = &judge->pattern;
    if (!pattern->stride)
        return;
    const char *complaint = pattern->differing                                       ? "differs"
                            : pattern->misplaced                                     ? "misplaced"
                            : pattern->own < FEWEST_SAMPLES                          ? "scarce"
                            : pattern->true_ones * 100 < pattern->own * TRUE_PERCENT ? "untrue"
                                                                                     : NULL;
    printf("%s.%s %s samples=%u true=%u misplaced=%u differing=%u untrue-example=0x%lx\n", judge->kind, pattern->name,
           complaint ? complaint : "ok", pattern->own, pattern->true_ones, pattern->misplaced, pattern->differing,
           pattern->untrue_example);
    judge->failed |= complaint != NULL;
    judge->pattern = (struct pattern){0};
}

static void keep_record(void *records, const struct sample *record)
{
    g_array_append_vals(records, record, 1);
}

static void begin_kind(struct judge *judge, char **words)
{
    struct fields layout = read_numbers(words[3]);
    g_strlcpy(judge->kind, words[1], sizeof judge->kind);
    judge->variant = variant_named(words[2]);
    if (!judge->variant)
        errx(1, "there is no variant %s", words[2]);
    g_array_set_size(judge->records, 0);
    enum record_error error = records_parse((struct record_layout){(unsigned)layout.values[0], layout.values[1]},
                                            (uint8_t *)judge->bytes, judge->size, keep_record, judge->records);
    if (error)
        errx(1, "%s", record_error_name(error));
}

static void begin_pattern(struct judge *judge, char **words)
{
    const struct fields fields = read_numbers(words[2]);
    const uint64_t *numbers = fields.values;
    judge->pattern = (struct pattern){.ip = numbers[0], .first = numbers[1], .stride = numbers[2], .count = numbers[3]};
    g_strlcpy(judge->pattern.name, words[1], sizeof judge->pattern.name);
}

static void read_line(struct judge *judge, const char *line)
{
    if (g_str_has_prefix(line, "sample ") && judge->pattern.stride) {
        struct fields sample = read_numbers(line + strlen("sample "));
        judge_sample(judge, &sample);
        return;
    }
    bool is_kind = g_str_has_prefix(line, "kind "), is_pattern = g_str_has_prefix(line, "pattern ");
    judge->ended |= g_str_equal(line, "end");
    if (is_kind || is_pattern || judge->ended)
        conclude_pattern(judge);
    g_auto(GStrv) words = g_strsplit(line, " ", is_kind ? 4 : 3);
    if (is_kind && g_strv_length(words) == 4)
        begin_kind(judge, words);
    if (is_pattern && g_strv_length(words) == 3 && judge->variant)
        begin_pattern(judge, words);
}

int main(int argc, char **argv)
{
    static struct judge judge;
    g_autofree char *console = NULL;
    g_autoptr(GError) error = NULL;
    if (argc != 3)
        errx(2, "usage: judge CONSOLE RECORDS");
    if (!g_file_get_contents(argv[1], &console, NULL, &error) ||
        !g_file_get_contents(argv[2], &judge.bytes, &judge.size, &error))
        errx(2, "%s", error->message);
    judge.records = g_array_new(FALSE, FALSE, sizeof(struct sample));

    g_auto(GStrv) lines = g_strsplit_set(console, "\r\n", -1);
    for (char **line = lines; *line; line++)
        read_line(&judge, *line);
    if (!judge.ended)
        errx(1, "the run was cut short");
    return judge.failed;
}
