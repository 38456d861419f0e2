#include "pebstool/disputes_tally.h"

#include "pebstool/disputes_misreports.h"
#include "pebstool/readings.h"

bool probe_holds(const struct probe *probe, struct probe_tally tally)
{
    return tally.matching >= FEWEST_TELLING_RECORDS && tally.matching * 100 >= tally.records * probe->least_percent;
}

static void tally_probe(struct probe_tally *tally, const struct probe *probe, const struct histogram *histogram)
{
    for (const struct word_count *word = histogram->words; word < histogram->words + histogram->word_count; word++) {
        const uint64_t value = word->raw & probe->mask;
        tally->records += word->count;
        if (value >= probe->lowest && value <= probe->highest &&
            (!probe->most_latency || word->latency <= probe->most_latency))
            tally->matching += word->count;
    }
}

static void tally_scenario(struct kind_tally *kind, const char *scenario, const struct histogram *histogram)
{
    for (size_t i = 0; i < dispute_count; i++) {
        for (size_t side = 0; kind->disputes[i].applies && side < MAX_SIDES; side++) {
            const struct probe *probes = disputes[i].sides[side].probes;
            for (size_t probe = 0; probe < MAX_PROBES && probes[probe].scenarios; probe++)
                if (span_matches(span_of(probes[probe].scenarios), scenario))
                    tally_probe(&kind->disputes[i].probes[side][probe], &probes[probe], histogram);
        }
    }
}

static void free_kind(void *kind)
{
    g_free(((struct kind_tally *)kind)->name);
    g_free(kind);
}

static struct kind_tally *new_kind(const char *name, const struct variant *variant)
{
    struct kind_tally *kind = g_malloc0(sizeof(*kind) + dispute_count * sizeof(kind->disputes[0]));
    kind->name = g_strdup(name);
    kind->variant = variant;
    for (size_t i = 0; i < dispute_count; i++)
        kind->disputes[i].applies = variant_is_among(variant, disputes[i].variants);
    return kind;
}

/* Cuts "pnc.load.l1.cpu3.run2" after its kind, and returns its scenario. */
static const char *split_name(char *name)
{
    static const char *const suffixes[] = {".cpu", ".run"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        char *suffix = strstr(name, suffixes[i]);
        if (suffix)
            *suffix = '\0';
    }
    char *end_of_kind = name + strcspn(name, ".");
    if (*end_of_kind)
        *end_of_kind++ = '\0';
    return end_of_kind;
}

GPtrArray *tally_disputes(const struct run *run)
{
    GPtrArray *kinds = g_ptr_array_new_with_free_func(free_kind);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    struct measurement measurement;
    for (unsigned i = 0; i < run->tests->len; i++) {
        if (!test_measurement(test_at(run, i), &measurement))
            continue;
        g_autofree char *name = g_strdup(test_at(run, i)->name);
        const char *scenario = split_name(name);
        struct kind_tally *kind = g_hash_table_lookup(by_name, name);
        if (!kind) {
            kind = new_kind(name, measurement.variant);
            g_ptr_array_add(kinds, kind);
            g_hash_table_insert(by_name, kind->name, kind);
        }
        if (placement_is_shown(&measurement))
            tally_scenario(kind, scenario, &measurement.histogram);
    }
    return kinds;
}
