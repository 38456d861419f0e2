/* The layouts follow Intel SDM vol. 3B, tables 18-24, 18-33, 18-34 and 18-46, and from Ice Lake on Linux's ds.c. */
#include "decoder/variant.h"

#include "decoder/off_module.h"
#include "lib/span.h"

/* clang-format off */
/*                                                  code   Linux  OMR    lock    STLB   data    address */
static const struct word_layout nehalem =          {0x0f,  0,     0,     0,      0,     0,      0,      FLAGS_UNKNOWN};
static const struct word_layout westmere =         {0x0f,  0,     0,     0x20,   0x10,  0,      0,      PLAIN_ACCESS};
static const struct word_layout precise_store =    {0x01,  0,     0,     0x20,   0x10,  0,      0,      PLAIN_STORE};
static const struct word_layout address_store =    {0x01,  0,     0,     0,      0,     0,      0,      FLAGS_UNKNOWN};
static const struct word_layout no_source =        {0,     0,     0,     0,      0,     0,      0,      FLAGS_UNKNOWN};
static const struct word_layout golden_cove_load = {0x0f,  0,     0,     0x20,   0x10,  0x40,   0x80,   PLAIN_ACCESS};
static const struct word_layout gracemont =        {0x0f,  0,     0,     0x10,   0x20,  0x40,   0,      PLAIN_ACCESS};
static const struct word_layout crestmont =        {0x1f,  0x0f,  0,     0x20,   0x40,  0x80,   0,      PLAIN_ACCESS};
static const struct word_layout lion_cove =        {0xff,  0,     0,     0x800,  0x400, 0x1000, 0x2000, PLAIN_ACCESS};
static const struct word_layout panther_cove =     {0xff,  0x0f,  0x100, 0x1000, 0x800, 0x2000, 0x4000, PLAIN_ACCESS};
/* clang-format on */

struct word_format {
    const struct word_layout *layout;
    const struct code_table *codes;
};

struct variant {
    const char *name;
    enum basis surest; /* a table's rows cite the manual for the cores that it describes, and no later ones */
    struct word_format load, store;
};

static const struct variant variants[] = {
    {"nhm", BASIS_MANUAL, {&nehalem, &nehalem_codes}, {NULL, NULL}},
    {"wsm", BASIS_MANUAL, {&westmere, &nehalem_codes}, {NULL, NULL}},
    {"snb", BASIS_MANUAL, {&westmere, &sandy_bridge_codes}, {&precise_store, &precise_store_codes}},
    {"hsw", BASIS_MANUAL, {&westmere, &sandy_bridge_codes}, {&address_store, &address_store_codes}},
    {"skl", BASIS_MANUAL, {&westmere, &skylake_codes}, {&address_store, &address_store_codes}},
    {"skx", BASIS_MANUAL, {&westmere, &skylake_server_codes}, {&address_store, &address_store_codes}},
    {"icl", BASIS_LINUX, {&westmere, &ice_lake_codes}, {&address_store, &address_store_codes}},
    {"icx", BASIS_LINUX, {&westmere, &ice_lake_server_codes}, {&address_store, &address_store_codes}},
    {"glc", BASIS_LINUX, {&golden_cove_load, &ice_lake_codes}, {&westmere, &ice_lake_codes}},
    {"spr", BASIS_LINUX, {&golden_cove_load, &ice_lake_server_codes}, {&westmere, &ice_lake_server_codes}},
    {"rwc", BASIS_LINUX, {&golden_cove_load, &ice_lake_codes}, {&westmere, &ice_lake_codes}},
    {"gnr", BASIS_LINUX, {&golden_cove_load, &ice_lake_server_codes}, {&westmere, &ice_lake_server_codes}},
    {"grt", BASIS_LINUX, {&gracemont, &gracemont_codes}, {&gracemont, &gracemont_codes}},
    {"cmt", BASIS_LINUX, {&crestmont, &crestmont_codes}, {&crestmont, &crestmont_codes}},
    {"lnc", BASIS_LINUX, {&lion_cove, &lion_cove_codes}, {&lion_cove, &lion_cove_codes}},
    {"pnc", BASIS_MANUAL, {&panther_cove, &panther_cove_codes}, {&panther_cove, &panther_cove_codes}},
    {"arw", BASIS_LINUX, {&panther_cove, &arctic_wolf_codes}, {&panther_cove, &arctic_wolf_codes}},
    {"datala", BASIS_MANUAL, {&no_source, &address_load_codes}, {&address_store, &address_store_codes}},
};

const struct variant *variant_at(size_t index)
{
    return index < COUNT_OF(variants) ? &variants[index] : NULL;
}

const struct variant *variant_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        if (span_is(span_of(name), variants[i].name))
            return &variants[i];
    return NULL;
}

const char *variant_name(const struct variant *variant)
{
    return variant->name;
}

const char *basis_name(enum basis basis)
{
    static const char *const names[] = {
        [BASIS_MANUAL] = "manual", [BASIS_LINUX] = "linux", [BASIS_INFERRED] = "inferred"};
    return names[basis];
}

bool variant_has_word(const struct variant *variant, enum operation operation)
{
    return operation == OPERATION_LOAD || variant->store.layout;
}

static struct word_format format_of(const struct variant *variant, enum operation operation)
{
    if (!variant_has_word(variant, operation))
        return (struct word_format){&no_source, &address_load_codes};
    return operation == OPERATION_LOAD ? variant->load : variant->store;
}

const struct word_layout *variant_layout(const struct variant *variant, enum operation operation)
{
    return format_of(variant, operation).layout;
}

static uint64_t flag_bits(const struct word_layout *layout)
{
    return layout->locked | layout->stlb_miss | layout->block_data | layout->block_address;
}

static uint8_t flags_in(const struct word_layout *layout, uint64_t raw)
{
    return (uint8_t)((raw & layout->locked ? FLAG_LOCKED : 0) | (raw & layout->stlb_miss ? FLAG_STLB_MISS : 0) |
                     (raw & layout->block_data ? FLAG_BLOCK_DATA : 0) |
                     (raw & layout->block_address ? FLAG_BLOCK_ADDRESS : 0));
}

uint8_t variant_flags(const struct variant *variant, enum operation operation)
{
    return flags_in(variant_layout(variant, operation), UINT64_MAX);
}

uint64_t variant_ignored_bits(const struct variant *variant, enum operation operation)
{
    const struct word_layout *layout = variant_layout(variant, operation);
    return UINT16_MAX & ~(layout->code | layout->off_module | flag_bits(layout));
}

uint64_t variant_code(const struct variant *variant, enum operation operation, uint64_t raw)
{
    const struct word_layout *layout = variant_layout(variant, operation);
    return raw & (~(uint64_t)UINT16_MAX | layout->code | layout->off_module);
}

struct code variant_row(const struct variant *variant, enum operation operation, uint64_t raw)
{
    struct word_format format = format_of(variant, operation);
    struct code code = raw & format.layout->off_module ? off_module_code((uint8_t)raw)
                                                       : code_in(format.codes, raw & format.layout->code);
    if (code.basis < variant->surest)
        code.basis = variant->surest;
    return code;
}

struct meaning variant_meaning(const struct variant *variant, enum operation operation, uint64_t raw)
{
    const struct word_layout *layout = variant_layout(variant, operation);
    struct code code = variant_row(variant, operation, raw);
    if (raw > UINT16_MAX)
        code = code_in(NULL, 0);
    return code_meaning(&code, operation, flags_in(layout, raw));
}

static uint64_t flags_data_src(const struct word_layout *layout, uint64_t raw)
{
    uint64_t fields = layout->plain_data_src;
    if (raw & layout->stlb_miss)
        fields = (fields & ~(MEM_TLB_HIT | MEM_TLB_L1)) | MEM_TLB_MISS;
    if (raw & layout->locked)
        fields |= MEM_LOCKED;
    if (raw & layout->block_data)
        fields = (fields & ~MEM_BLK_NA) | MEM_BLK_DATA;
    if (raw & layout->block_address)
        fields = (fields & ~MEM_BLK_NA) | MEM_BLK_ADDR;
    return fields;
}

uint64_t variant_data_src(const struct variant *variant, enum operation operation, uint64_t raw)
{
    const struct word_layout *layout = variant_layout(variant, operation);
    uint64_t code = layout->linux_code && !(raw & layout->off_module) ? raw & layout->linux_code : raw;
    uint64_t direction = operation == OPERATION_LOAD ? MEM_OP_LOAD : MEM_OP_STORE;
    return (variant_has_word(variant, operation) ? direction : MEM_OP_NA) |
           variant_row(variant, operation, code).data_src | flags_data_src(layout, raw);
}

void variant_tabulate(const struct variant *variant, enum operation operation, struct data_src_table *table)
{
    const struct word_layout *layout = variant_layout(variant, operation);
    table->first_flag = flag_bits(layout) ? (unsigned)__builtin_ctzll(flag_bits(layout)) : 0;
    for (uint64_t code = 0; code < COUNT_OF(table->by_code); code++)
        table->by_code[code] = variant_data_src(variant, operation, code) & ~MEM_FLAG_FIELDS;
    for (uint64_t flags = 0; flags < COUNT_OF(table->by_flags); flags++)
        table->by_flags[flags] = flags_data_src(layout, flags << table->first_flag);
}

bool variant_reports(const struct variant *variant, enum operation operation, struct source source, enum basis *basis)
{
    const struct word_layout *layout = variant_layout(variant, operation);
    bool named = false, inferred = false;
    enum basis weakest = BASIS_MANUAL;
    for (uint64_t raw = 0; raw <= (uint64_t)(layout->code | layout->off_module); raw++) {
        struct code code = variant_row(variant, operation, raw);
        struct meaning meaning = code_meaning(&code, operation, 0);
        if (meaning.certainty != CERTAINTY_KNOWN || !sources_overlap(meaning.source, source))
            continue;
        if (sources_overlap(code.source, source)) {
            named = true;
            weakest = code.basis > weakest ? code.basis : weakest;
        } else {
            inferred = true;
        }
    }
    if (basis && (named || inferred))
        *basis = named ? weakest : BASIS_INFERRED;
    return named || inferred;
}

bool variant_has_own_code(const struct variant *variant, enum operation operation, uint32_t places)
{
    for (uint64_t raw = 0; raw <= variant_layout(variant, operation)->code; raw++) {
        uint32_t named = variant_row(variant, operation, raw).source.places;
        if (named && !(named & ~places))
            return true;
    }
    return false;
}
