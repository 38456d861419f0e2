#include "pebstool/explain.h"

#include "decoder/off_module.h"
#include "pebstool/words.h"

#include <inttypes.h>

struct explanation {
    GString *output;
    uint64_t raw;
};

static void add_row(GString *output, const char *name, const char *value)
{
    char row[DESCRIPTION_SIZE + 64];
    TEXT_SET(row, "  %-20s %s\n", name, value);
    g_string_append(output, row);
}

/* The mask's bits are adjacent. */
static void add_field(const struct explanation *word, uint64_t mask, const char *title)
{
    const unsigned low = (unsigned)__builtin_ctzll(mask), high = floor_log2(mask);
    char name[32];
    if (low == high)
        TEXT_SET(name, "bit %u = %u", low, (word->raw & mask) != 0);
    else
        TEXT_SET(name, "bits %u:%u = 0x%" PRIx64, high, low, (word->raw & mask) >> low);
    add_row(word->output, name, title);
}

static void add_flag(const struct explanation *word, uint64_t mask, const char *clear, const char *set)
{
    if (mask)
        add_field(word, mask, word->raw & mask ? set : clear);
}

static void add_response(const struct explanation *word)
{
    const unsigned source = word->raw & OMR_SOURCE;
    add_field(word, OMR_SOURCE, off_module_code((uint8_t)source).title);
    add_flag(word, OMR_REMOTE, "this socket", "another socket");
    add_flag(word, OMR_MODIFIED, "not modified", "modified");
    if (source == OMR_LOCAL_SHARED_CACHE) {
        static const char *const snoops[] = {"no snoop information", "the snoop missed", "the snoop hit", "no snoop"};
        add_field(word, OMR_SNOOP | OMR_PROMOTED, snoops[bits(word->raw, 7, 6)]);
    } else {
        add_flag(word, OMR_SNOOP, "not forwarded", "forwarded after a snoop");
        add_flag(word, OMR_PROMOTED, "not promoted", "a prefetch that the access promoted");
    }
}

static void add_other_bits(const struct explanation *word, const char *name, uint64_t mask, const char *remark)
{
    char value[80];
    if (word->raw & mask) {
        TEXT_SET(value, "0x%" PRIx64 ": %s", word->raw & mask, remark);
        add_row(word->output, name, value);
    }
}

void explain_word(GString *output, const struct variant *variant, enum operation operation, uint64_t raw)
{
    const struct explanation word = {output, raw};
    const struct word_layout *layout = variant_layout(variant, operation);
    const struct code row = variant_row(variant, operation, raw);
    if (raw & layout->off_module)
        add_response(&word);
    else if (layout->code)
        add_field(&word, layout->code, row.title);
    add_flag(&word, layout->off_module, "served inside the module", "missed L2: bits 7:0 are an off-module response");
    add_flag(&word, layout->stlb_miss, "no STLB miss", "missed the STLB");
    add_flag(&word, layout->locked, "not locked", "locked");
    add_flag(&word, layout->block_data, "not blocked by a store's data", "blocked: a store could not forward its data");
    add_flag(&word, layout->block_address, "not blocked by a store's address", "blocked by a store's address");
    add_other_bits(&word, "ignored bits", variant_ignored_bits(variant, operation), "they say nothing of the source");
    add_other_bits(&word, "reserved bits", ~(uint64_t)UINT16_MAX, "no valid word sets them");

    const struct meaning meaning = variant_meaning(variant, operation, raw);
    char value[DESCRIPTION_SIZE + 32];
    TEXT_SET(value, "%s (basis: %s)", describe_meaning(&meaning).string, basis_name(row.basis));
    add_row(output, "meaning", value);

    const uint64_t data_src = variant_data_src(variant, operation, raw);
    struct text text = TEXT_IN(value);
    text_add(&text, "0x%" PRIx64 " ", data_src);
    data_src_describe(&text, data_src);
    add_row(output, "Linux", value);
}
