#include "pebstool/digest.h"

/* Reserved words can be anything. Codes beyond these count as records, but are not listed. */
enum { MOST_CODES = 64 };

static void row_free(void *data)
{
    struct digest_row *row = data;
    g_free(row->name);
    g_array_unref(row->codes);
    g_free(row);
}

static void kind_free(void *data)
{
    struct digest_kind *kind = data;
    g_free(kind->name);
    g_hash_table_unref(kind->by_scenario);
    g_ptr_array_unref(kind->rows);
    g_free(kind);
}

static void cut_numbered_suffix(char *name, const char *word)
{
    char *dot = strrchr(name, '.');
    struct span suffix = span_of(dot ? dot + 1 : "");
    uint64_t number;
    if (dot && span_skip(&suffix, word) && span_number(suffix, &number))
        *dot = '\0';
}

static struct digest_kind *kind_for(GPtrArray *kinds, GHashTable *by_name, const char *test_name)
{
    g_autofree char *name = g_strndup(test_name, strcspn(test_name, "."));
    struct digest_kind *kind = g_hash_table_lookup(by_name, name);
    if (!kind) {
        kind = g_new(struct digest_kind, 1);
        *kind = (struct digest_kind){g_steal_pointer(&name), g_ptr_array_new_with_free_func(row_free),
                                     g_hash_table_new(g_str_hash, g_str_equal)};
        g_ptr_array_add(kinds, kind);
        g_hash_table_insert(by_name, kind->name, kind);
    }
    return kind;
}

static struct digest_row *row_for(struct digest_kind *kind, const struct test *test)
{
    g_autofree char *name = g_strdup(test->name);
    cut_numbered_suffix(name, "run");
    cut_numbered_suffix(name, "cpu");
    const char *dot = strchr(name, '.'), *scenario = dot ? dot + 1 : name;
    struct digest_row *row = g_hash_table_lookup(kind->by_scenario, scenario);
    if (!row) {
        row = g_new(struct digest_row, 1);
        *row = (struct digest_row){.name = g_steal_pointer(&name),
                                   .scenario = scenario,
                                   .worst = test,
                                   .codes = g_array_new(FALSE, FALSE, sizeof(struct seen_code))};
        g_ptr_array_add(kind->rows, row);
        g_hash_table_insert(kind->by_scenario, (char *)scenario, row);
    }
    return row;
}

static void merge_code(GArray *codes, const struct seen_code *code)
{
    for (unsigned i = 0; i < codes->len; i++) {
        struct seen_code *sum = &g_array_index(codes, struct seen_code, i);
        if (sum->value == code->value) {
            sum->count += code->count;
            double weight = share_of(code->count, sum->count);
            sum->latency = (uint32_t)(sum->latency * (1 - weight) + code->latency * weight + 0.5);
            return;
        }
    }
    if (codes->len < MOST_CODES)
        g_array_append_vals(codes, code, 1);
}

static int badness(const struct test *test)
{
    return test->verdict == VERDICT_SKIP ? -1 : (int)test->verdict;
}

static void add_test(struct digest_row *row, const struct test *test, const struct reading *reading)
{
    row->tests++;
    if (badness(test) > badness(row->worst))
        row->worst = test;
    struct measurement measurement;
    if (!test_measurement(test, &measurement))
        return;
    struct seen_codes codes;
    gather_codes(&measurement, reading, &codes);
    row->records += codes.records;
    for (unsigned i = 0; i < codes.count; i++)
        merge_code(row->codes, &codes.list[i]);
    g_array_sort(row->codes, order_seen_codes);
}

GPtrArray *digest_run(const struct run *run, const struct reading *reading)
{
    GPtrArray *kinds = g_ptr_array_new_with_free_func(kind_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < run->tests->len; i++) {
        const struct test *test = test_at(run, i);
        if (!g_str_equal(test->name, FIRST_TEST))
            add_test(row_for(kind_for(kinds, by_name, test->name), test), test, reading);
    }
    return kinds;
}
