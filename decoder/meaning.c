#include "decoder/meaning.h"

#include "lib/bits.h"

static const char *const place_names[] = {
    "l0",          "l1",   "lfb",  "l2",       "l2-mhb",      "l2-prefetch", "module-prefetch",
    "module",      "l3",   "peer", "other-io", "other-l3",    "other-peer",  "remote-l3",
    "remote-peer", "l4",   "msc",  "dram",     "remote-dram", "pmem",        "remote-pmem",
    "uc",          "mmio",
};
_Static_assert(BIT(COUNT_OF(place_names)) - 1 == PLACE_ANY, "one name for each place");

static const char *const snoop_names[] = {"none", "miss", "clean", "dirty"};
static const char *const region_names[] = {"0", "1", "2", "3", "4", "5", "6", "7"};
static const char *const flag_names[] = {"locked", "stlb-miss", "block-data", "block-addr"};

void names_describe(struct text *text, uint64_t mask, const char *const names[], size_t count, const char *separator)
{
    const char *before = "";
    for (size_t bit = 0; bit < count; bit++) {
        if (mask & BIT(bit)) {
            text_add(text, "%s%s", before, names[bit]);
            before = separator;
        }
    }
}

static void describe_places(struct text *text, uint32_t places)
{
    places &= PLACE_ANY;
    if (places == 0 || places == PLACE_ANY) {
        text_add(text, places ? "anywhere" : "nowhere");
        return;
    }
    bool most = count_bits(places) > COUNT_OF(place_names) * 3 / 4;
    if (most)
        text_add(text, "not-");
    names_describe(text, most ? ~places : places, place_names, COUNT_OF(place_names), "|");
}

void source_describe(struct text *text, struct source source)
{
    describe_places(text, source.places);
    if (source.snoops == SNOOP_NOT_DIRTY) {
        text_add(text, ":not-dirty");
    } else if (source.snoops != SNOOP_ANY) {
        text_add(text, ":");
        names_describe(text, source.snoops, snoop_names, COUNT_OF(snoop_names), "|");
    }
    if (source.regions != REGION_ANY) {
        text_add(text, ":region");
        names_describe(text, source.regions, region_names, COUNT_OF(region_names), "|");
    }
}

void flags_describe(struct text *text, uint8_t flags)
{
    names_describe(text, flags, flag_names, COUNT_OF(flag_names), "+");
}

void meaning_describe(struct text *text, const struct meaning *meaning)
{
    static const char *const without_source[] = {
        [CERTAINTY_UNKNOWN] = "unknown",
        [CERTAINTY_RESERVED] = "reserved",
        [CERTAINTY_UNJUDGED] = "unjudged",
    };
    if (meaning->certainty == CERTAINTY_KNOWN)
        source_describe(text, meaning->source);
    else
        text_add(text, "%s", without_source[meaning->certainty]);
    if (meaning->flags)
        text_add(text, "+");
    flags_describe(text, meaning->flags);
}
