/* pebstool decode: raw data-source words, explained or as a table of Linux's values. */
#include "machine/core.h"
#include "pebstool/cli.h"
#include "pebstool/commands.h"
#include "pebstool/explain.h"
#include "pebstool/text_lines.h"

#include <inttypes.h>

enum { QUOTED_LIMIT = 40 };

struct decoding {
    const struct variant *variant;
    enum operation operation;
    gboolean as_table;
    struct data_src_table table;
    GString *explanation;
    uint64_t words;
};

static const struct variant *variant_or_refusal(const char *name)
{
    const struct variant *variant = name ? variant_named(name) : NULL;
    if (variant)
        return variant;
    const struct core *core = name ? core_named(name, 0) : NULL;
    if (core)
        cli_refuse("'%s' is a kind of core: its variant is %s", name, core->variant);
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; variant_at(i); i++)
        g_string_append_printf(names, " %s", variant_name(variant_at(i)));
    if (name)
        cli_refuse("there is no variant '%s'; there are%s", name, names->str);
    cli_refuse("give --variant with one of%s", names->str);
}

/* Writes backwards from `end`, and returns the start. Through printf(), formatting takes most of the run. */
static char *prepend_hex(char *end, uint64_t value)
{
    do {
        *--end = "0123456789abcdef"[value & 0xf];
        value >>= 4;
    } while (value);
    *--end = 'x';
    *--end = '0';
    return end;
}

static void put_row(uint64_t raw, uint64_t data_src)
{
    char row[2 * sizeof("0xffffffffffffffff")], *const end = row + sizeof(row), *start = end;
    *--start = '\n';
    start = prepend_hex(start, data_src);
    *--start = '\t';
    start = prepend_hex(start, raw);
    fwrite_unlocked(start, 1, (size_t)(end - start), stdout);
}

static void put_word(struct decoding *decoding, uint64_t raw)
{
    if (decoding->as_table) {
        put_row(raw, data_src_look_up(&decoding->table, raw));
        return;
    }
    explain_word(g_string_truncate(decoding->explanation, 0), decoding->variant, decoding->operation, raw);
    printf("%s0x%" PRIx64 ", a %s on %s\n%s", decoding->words++ ? "\n" : "", raw,
           decoding->operation == OPERATION_LOAD ? "load" : "store", variant_name(decoding->variant),
           decoding->explanation->str);
}

/* `line` is 0 for an operand. */
static uint64_t word_or_refusal(struct span field, uint64_t line)
{
    uint64_t raw;
    if (span_number(field, &raw))
        return raw;
    char place[32] = "";
    if (line)
        TEXT_SET(place, "line %" PRIu64 ": ", line);
    cli_refuse("%s'%.*s' is not a 64-bit word: write hexadecimal as 0x1c2", place, (int)MIN(field.length, QUOTED_LIMIT),
               field.start);
}

/* Of a row with tabs only the first field counts, so that a table can be fed back in. */
static bool decode_line(void *context, struct span line, uint64_t number)
{
    struct span field, next;
    for (bool more = text_next_field(&line, &field); more; field = next) {
        const uint64_t raw = word_or_refusal(field, number);
        const char *const gap = line.start;
        more = text_next_field(&line, &next);
        const size_t gap_length = (size_t)(next.start - gap);
        if (more && (memchr(gap, ',', gap_length) || memchr(gap, ';', gap_length)))
            cli_refuse("line %" PRIu64 ": is this a list or a table's row? Put spaces between words, or tabs between "
                       "columns",
                       number);
        more = more && !memchr(gap, '\t', gap_length);
        put_word(context, raw);
    }
    return !ferror_unlocked(stdout);
}

int command_decode(int argc, char **argv)
{
    g_autofree char *name = NULL;
    gboolean store = FALSE;
    struct decoding decoding = {0};
    const GOptionEntry options[] = {
        {"variant", 0, 0, G_OPTION_ARG_FILENAME, &name, "The decode table, such as spr, lnc or pnc", "NAME"},
        {"store", 0, 0, G_OPTION_ARG_NONE, &store, "The words are those of stores", NULL},
        {"tsv", 0, 0, G_OPTION_ARG_NONE, &decoding.as_table, "Print each word, a tab and Linux's value", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const struct usage usage = {"[RAW...]",
                                "Explains PEBS data-source words field by field, beside the perf_mem_data_src that\n"
                                "Linux makes of them. RAW is decimal, or hexadecimal with 0x. Without any, the\n"
                                "words come from standard input.",
                                options, 0, G_MAXINT};
    g_auto(GStrv) words = cli_parse(argc, argv, &usage);
    g_autoptr(GString) explanation = g_string_new(NULL);
    decoding.explanation = explanation;
    decoding.variant = variant_or_refusal(name);
    decoding.operation = store ? OPERATION_STORE : OPERATION_LOAD;
    variant_tabulate(decoding.variant, decoding.operation, &decoding.table);
    if (!variant_has_word(decoding.variant, decoding.operation))
        cli_warn("%s has no data source for stores", name);

    if (words[0] && !g_str_equal(words[0], "-")) {
        for (char **word = words; *word; word++)
            put_word(&decoding, word_or_refusal(span_of(*word), 0));
        return STATUS_PASSED;
    }
    const char *problem = text_read_lines(stdin, decode_line, &decoding);
    if (problem)
        cli_refuse("standard input: %s", problem);
    return STATUS_PASSED;
}
