#include "pebstool/reading_file.h"

#include "decoder/data_src_meaning.h"
#include "pebstool/cli.h"
#include "pebstool/readings.h"
#include "pebstool/text_lines.h"

#include <inttypes.h>

enum { MOST_ROWS = 1 << 20 };

struct row {
    uint64_t raw; /* first, for g_int64_hash() */
    uint64_t data_src;
};

struct table {
    struct reading reading;
    const struct variant *named_variant; /* NULL if the file's name gives none */
    uint64_t named_operation;            /* MEM_OP_LOAD, MEM_OP_STORE or 0 */
    GHashTable *rows[2];                 /* by enum operation */
};

static bool is_e_core(const struct variant *variant)
{
    return variant_is_among(variant, "grt cmt arw");
}

static struct meaning read_by_table(const struct reading *reading, const struct variant *variant,
                                    enum operation operation, uint64_t raw)
{
    const struct table *table = (const struct table *)reading;
    const uint64_t telling = raw & ~variant_ignored_bits(variant, operation);
    const struct row *row = g_hash_table_lookup(table->rows[operation], &raw);
    if (!row)
        row = g_hash_table_lookup(table->rows[operation], &telling);
    if (!row || (table->named_variant && is_e_core(table->named_variant) != is_e_core(variant)))
        return (struct meaning){.certainty = CERTAINTY_UNJUDGED};
    return data_src_meaning(row->data_src, variant, operation, raw);
}

static void add_row(struct table *table, enum operation operation, struct row row, uint64_t line)
{
    const struct row *earlier = g_hash_table_lookup(table->rows[operation], &row);
    if (earlier && earlier->data_src != row.data_src)
        cli_refuse("%s, line %" PRIu64 ": 0x%" PRIx64 " already has another value", table->reading.name, line, row.raw);
    if (g_hash_table_size(table->rows[operation]) == MOST_ROWS)
        cli_refuse("%s has more than %d rows", table->reading.name, MOST_ROWS);
    if (!earlier)
        g_hash_table_add(table->rows[operation], g_memdup2(&row, sizeof(row)));
}

static bool take_line(void *context, struct span line, uint64_t number)
{
    struct table *table = context;
    struct span raw, value;
    struct row row;
    if (!text_next_field(&line, &raw))
        return true;
    if (!span_number(raw, &row.raw) || !text_next_field(&line, &value) || !span_number(value, &row.data_src))
        cli_refuse("%s, line %" PRIu64 ": expected a raw word and its data_src, such as 0x1 0x10268100142",
                   table->reading.name, number);

    const uint64_t operations = table->named_operation ? table->named_operation : row.data_src;
    if ((operations & MEM_OP_LOAD) || !(operations & MEM_OP_STORE))
        add_row(table, OPERATION_LOAD, row, number);
    if (!(operations & MEM_OP_LOAD))
        add_row(table, OPERATION_STORE, row, number);
    return true;
}

static void take_name(struct table *table, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_auto(GStrv) parts = g_strsplit(name, ".", 0);
    table->named_variant = variant_named(parts[0]);
    if (g_strv_contains((const char *const *)parts, "load"))
        table->named_operation = MEM_OP_LOAD;
    else if (g_strv_contains((const char *const *)parts, "store"))
        table->named_operation = MEM_OP_STORE;
}

const struct reading *reading_from_file(const char *path)
{
    struct table *table = g_new0(struct table, 1);
    table->reading = (struct reading){cli_printable(path), read_by_table};
    for (size_t i = 0; i < COUNT_OF(table->rows); i++)
        table->rows[i] = g_hash_table_new(g_int64_hash, g_int64_equal);
    take_name(table, path);

    FILE *file = text_open(path);
    const char *problem = text_read_lines(file, take_line, table);
    fclose(file);
    if (!problem && !g_hash_table_size(table->rows[OPERATION_LOAD]) && !g_hash_table_size(table->rows[OPERATION_STORE]))
        problem = "the table has no rows";
    if (problem)
        cli_refuse("%s: %s", path, problem);
    return &table->reading;
}
