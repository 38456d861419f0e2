#include "qemu/spec/kind.h"

const char *const source_flag_names[FLAG_COUNT] = {"stlb-miss", "locked", "data-block", "address-block"};

static uint64_t prefixed_number(struct settings *settings, const char *section, const char *prefix, const char *name)
{
    g_autofree char *key = g_strconcat(prefix, ":", name, NULL);
    return settings_number(settings, section, key, 0);
}

static void read_sources(struct settings *settings, const char *section, struct source_encoding *sources)
{
    const char *codes[PLACE_COUNT] = {0};
    place_table_read(settings, section, codes);
    for (enum place place = 0; place < PLACE_COUNT; place++) {
        if (codes[place]) {
            sources->codes[place] = settings_parse_number(settings, codes[place]);
            sources->coded_places |= place_bit(place);
        }
    }
    for (enum source_flag flag = 0; flag < FLAG_COUNT; flag++)
        sources->flags[flag] = prefixed_number(settings, section, "bits", source_flag_names[flag]);
    sources->code_mask = settings_number(settings, section, "bits:code", 0);
    sources->store_flags = settings_number(settings, section, "bits:store-flags", 0);
    sources->noise = settings_number(settings, section, "bits:noise", 0);
    sources->stores_say_only_hit = settings_number(settings, section, "stores:only-hit", 0);
    sources->adds_region = settings_number(settings, section, "memory:adds-region", 0);
}

static void read_latencies(struct settings *settings, const char *section, struct kind *kind)
{
    const char *texts[PLACE_COUNT] = {0};
    place_table_read(settings, section, texts);
    for (enum place place = 0; place < PLACE_COUNT; place++)
        kind->latencies[place] = texts[place] ? (unsigned)settings_parse_number(settings, texts[place]) : 0;
    kind->dispatch_latency = (unsigned)settings_number(settings, section, "load:dispatch", 0);
}

static uint64_t counter_mask(uint32_t general, uint32_t fixed)
{
    return (general & 0xFFFF) | (uint64_t)(fixed & 0xFF) << FIRST_FIXED_COUNTER;
}

// Leaf 0x23 takes precedence over leaf 0xA.
static uint64_t listed_counters(const GArray *leaves)
{
    struct leaf extension = leaves_get(leaves, LEAF_PMU_EXTENSION, 1);
    if (extension.eax)
        return counter_mask(extension.eax, extension.ebx);
    struct leaf basic = leaves_get(leaves, LEAF_PMU, 0);
    return counter_mask((1U << (basic.eax >> 8 & 0x1F)) - 1, ((1U << (basic.edx & 0x1F)) - 1) | basic.ecx);
}

static void read_pmu(struct settings *settings, const char *section, const GArray *leaves, struct pmu_design *pmu)
{
    pmu->version = leaves_get(leaves, LEAF_PMU, 0).eax & 0xFF;
    pmu->capabilities = settings_number(settings, "machine", "perf-capabilities", 0);
    pmu->format = pmu->capabilities >> 8 & 0xF;
    pmu->counters = listed_counters(leaves) | settings_number(settings, section, "unlisted-counters", 0);
    pmu->pebs_counters = pmu->counters & settings_number(settings, section, "pebs-counters", UINT64_MAX);
    pmu->distribution_counters = settings_number(settings, section, "pdist-counters", 0);
    if (pmu->format == FORMAT_ARCHITECTURAL) {
        struct leaf able = leaves_get(leaves, LEAF_PMU_EXTENSION, 5);
        pmu->pebs_counters = counter_mask(able.eax, able.ecx);
        pmu->distribution_counters = counter_mask(able.ebx, able.edx);
        pmu->record_groups = (uint64_t)leaves_get(leaves, LEAF_PMU_EXTENSION, 4).ebx << 32;
    }
    pmu->load_event = event_code_parse(settings, settings_required(settings, section, "load-event"));
    pmu->store_event = event_code_parse(settings, settings_text(settings, section, "store-event"));
    pmu->auxiliary_event = event_code_parse(settings, settings_text(settings, section, "auxiliary-event"));
    pmu->load_counters = settings_number(settings, section, "load-counters", 0);
    pmu->store_counters = settings_number(settings, section, "store-counters", 0);
    pmu->minimum_period = settings_number(settings, section, "minimum-period", 2);
    pmu->slots_per_cycle = (unsigned)settings_number(settings, section, "slots-per-cycle", 0);
    if (pmu->slots_per_cycle)
        pmu->capabilities |= CAPABILITY_METRICS;
    pmu->has_architectural_lbr = leaves_get(leaves, LEAF_MORE_FEATURES, 0).edx >> 19 & 1;
    pmu->legacy_lbr_depth = (unsigned)MIN(settings_number(settings, section, "legacy-lbr-depth", 0), 32);
    pmu->has_two_latencies = settings_number(settings, section, "two-latencies", 0);
    pmu->load_event_needs_pebs = settings_number(settings, section, "load-event-needs-pebs", 0);
    pmu->has_bypass_erratum = settings_number(settings, section, "bypass-erratum", 0);
    pmu->events = events_read(settings, settings_reference(settings, section, "events"));
    responses_read(settings, settings_reference(settings, section, "responses"), &pmu->responses);
}

static void read_caches(struct settings *settings, const char *section, struct kind *kind)
{
    kind->l1 = leaves_data_cache(kind->leaves, 1);
    kind->l2 = leaves_data_cache(kind->leaves, 2);
    kind->l3 = leaves_data_cache(kind->leaves, 3);
    kind->l4 = leaves_data_cache(kind->leaves, 4);
    if (!kind->l1.sets || !kind->l2.sets)
        settings_refuse(settings, "[%s] needs a first and a second level of cache", section);
    // Where there is an L0, CPUID lists that as level 1.
    struct geometry unlisted = geometry_parse(settings, settings_text(settings, section, "unlisted-l1"));
    if (unlisted.sets) {
        kind->l0 = kind->l1;
        kind->l1 = unlisted;
    }
}

static void read_prefetchers(struct settings *settings, const char *section, struct kind *kind)
{
    static const char *const names[PREFETCHER_COUNT] = {"stream", "adjacent-line", "next-line", "stride", "pointer"};
    for (enum prefetcher prefetcher = 0; prefetcher < PREFETCHER_COUNT; prefetcher++)
        kind->prefetcher_switches[prefetcher] = prefixed_number(settings, section, "prefetcher", names[prefetcher]);
    kind->prefetch_control_at_reset = settings_number(settings, section, "prefetcher:at-reset", 0);
    kind->prefetch_control_bits =
        settings_number(settings, section, "prefetcher:writable", 0) | kind->prefetch_control_at_reset;
}

struct kind *kind_read(struct settings *settings, const char *section)
{
    struct kind *kind = g_new0(struct kind, 1);
    kind->leaves = leaves_read(settings, section);
    read_caches(settings, section, kind);
    read_prefetchers(settings, section, kind);
    read_latencies(settings, settings_reference(settings, section, "latencies"), kind);
    read_sources(settings, settings_reference(settings, section, "sources"), &kind->sources);
    read_pmu(settings, section, kind->leaves, &kind->pmu);
    kind->microcode = settings_number(settings, "machine", "microcode", 1);

    kind->plain_msrs = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_auto(GStrv) words = settings_words(settings_text(settings, section, "plain-msrs"));
    for (char **word = words; *word; word++) {
        uint32_t msr = (uint32_t)settings_parse_number(settings, *word);
        g_array_append_val(kind->plain_msrs, msr);
    }
    return kind;
}
