#include "pebstool/readings.h"

#include "decoder/data_src_meaning.h"
#include "decoder/off_module.h"
#include "lib/span.h"
#include "pebstool/cli.h"
#include "pebstool/reading_file.h"

static const struct meaning unjudged = {.certainty = CERTAINTY_UNJUDGED};

bool variant_is_among(const struct variant *variant, const char *list)
{
    for (struct span rest = span_of(list); rest.length;)
        if (span_is(span_cut(&rest, ' '), variant_name(variant)))
            return true;
    return false;
}

static struct meaning read_as_linux(const struct reading *reading, const struct variant *variant,
                                    enum operation operation, uint64_t raw)
{
    (void)reading;
    return data_src_meaning(variant_data_src(variant, operation, raw), variant, operation, raw);
}

const struct reading linux_reading = {"linux", read_as_linux};

/* Its tables for stores and flags are the ones that we follow too. */
static struct meaning read_as_manual_2016(const struct reading *reading, const struct variant *variant,
                                          enum operation operation, uint64_t raw)
{
    (void)reading;
    if (!variant_is_among(variant, "nhm wsm snb hsw skl skx"))
        return unjudged;
    const struct meaning physical = variant_meaning(variant, operation, raw);
    if (operation == OPERATION_STORE)
        return physical;
    const struct code code = code_in(&manual_2016_codes, variant_code(variant, operation, raw));
    return code_meaning(&code, operation, physical.flags);
}

/* Linux with the table of an older core. */
struct older_table {
    struct reading reading;
    const char *table, *variants;
};

static struct meaning read_by_older_table(const struct reading *reading, const struct variant *variant,
                                          enum operation operation, uint64_t raw)
{
    const struct older_table *older = (const struct older_table *)reading;
    if (!variant_is_among(variant, older->variants))
        return unjudged;
    return data_src_meaning(variant_data_src(variant_named(older->table), operation, raw), variant, operation, raw);
}

/* Linux's d2bdcde9626c added a hit to every response, and made its snoop number of bits 7:6 in another way. */
struct early_omr {
    struct reading reading;
    uint8_t snoop_numbers[4]; /* by bits 7:6 */
};

static struct meaning read_as_early_omr(const struct reading *reading, const struct variant *variant,
                                        enum operation operation, uint64_t raw)
{
    const uint64_t off_module = variant_layout(variant, operation)->off_module, source = raw & OMR_SOURCE;
    if (!off_module)
        return unjudged;
    uint64_t data_src = variant_data_src(variant, operation, raw);
    if ((raw & off_module) && (source <= OMR_LOCAL_SHARED_CACHE || source >= OMR_MMIO)) {
        data_src = (data_src & ~MEM_SNOOP) | (raw & OMR_MODIFIED ? MEM_SNOOP_HITM : MEM_SNOOP_HIT);
        if (source == OMR_LOCAL_SHARED_CACHE)
            data_src |= off_module_snoop_data_src(((const struct early_omr *)reading)->snoop_numbers[bits(raw, 7, 6)]);
    }
    return data_src_meaning(data_src, variant, operation, raw);
}

const struct reading *const *readings_builtin(void)
{
    static const struct reading manual_2016 = {"sdm-2016", read_as_manual_2016};
    static const struct older_table pre_skylake = {
        {"linux-pre-skylake", read_by_older_table}, "hsw", "hsw skl skx icl icx"};
    static const struct older_table pre_lunar_lake = {
        {"linux-pre-lunarlake", read_by_older_table}, "rwc", "rwc lnc pnc"};
    static const struct early_omr first = {{"omr-first", read_as_early_omr}, {0, 1, 1, 1}};
    static const struct early_omr review = {{"omr-review", read_as_early_omr}, {0, 2, 1, 3}};
    static const struct reading *const readings[] = {
        &linux_reading,  &manual_2016, &pre_skylake.reading, &pre_lunar_lake.reading, &first.reading,
        &review.reading, NULL,
    };
    return readings;
}

const struct reading *reading_open(const char *name)
{
    if (g_str_equal(name, physical_reading.name))
        return &physical_reading;
    g_autoptr(GString) names = g_string_new(physical_reading.name);
    for (const struct reading *const *reading = readings_builtin(); *reading; reading++) {
        if (g_str_equal(name, (*reading)->name))
            return *reading;
        g_string_append_printf(names, ", %s", (*reading)->name);
    }
    if (!g_file_test(name, G_FILE_TEST_EXISTS))
        cli_refuse("'%s' is neither a file nor a reading; the readings are %s", name, names->str);
    return reading_from_file(name);
}
