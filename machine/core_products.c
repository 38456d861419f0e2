/* Which cores each product has. The model numbers are those of Linux's intel-family.h and perfmon's mapfile.csv. */
#include "machine/core_rows.h"

#include "lib/span.h"

/* clang-format off */
static const struct product products[] = {
    {"Nehalem",               6, {0x1a, 0x1e, 0x1f, 0x2e}, {&nehalem},             0},
    {"Westmere",              6, {0x25, 0x2c, 0x2f},       {&westmere},            0},
    {"Sandy Bridge",          6, {0x2a},                   {&sandy_bridge},        0},
    {"Sandy Bridge-EP",       6, {0x2d},                   {&sandy_bridge_server}, PRODUCT_SERVER},
    {"Ivy Bridge",            6, {0x3a},                   {&ivy_bridge},          0},
    {"Ivy Bridge-EP",         6, {0x3e},                   {&ivy_bridge_server},   PRODUCT_SERVER},
    {"Haswell",               6, {0x3c, 0x45, 0x46},       {&haswell},             0},
    {"Haswell-EP",            6, {0x3f},                   {&haswell},             PRODUCT_SERVER},
    {"Broadwell",             6, {0x3d, 0x47},             {&broadwell},           0},
    {"Broadwell-EP or -DE",   6, {0x4f, 0x56},             {&broadwell},           PRODUCT_SERVER},
    {"Skylake",               6, {0x4e, 0x5e},             {&skylake},             0},
    {"Kaby to Comet Lake",    6, {0x8e, 0x9e, 0xa5, 0xa6}, {&skylake},             0},
    {"Skylake-SP to Cooper Lake", 6, {0x55},               {&skylake_server},      PRODUCT_SERVER},
    {"Cannon Lake",           6, {0x66},                   {&skylake},             PRODUCT_UNCONFIRMED},
    {"Ice Lake",              6, {0x7d, 0x7e},             {&ice_lake},            0},
    {"Ice Lake-SP or -D",     6, {0x6a, 0x6c},             {&ice_lake_server},     PRODUCT_SERVER},
    {"Tiger Lake",            6, {0x8c, 0x8d},             {&ice_lake},            0},
    {"Rocket Lake",           6, {0xa7},                   {&ice_lake},            0},
    {"Sapphire Rapids",       6, {0x8f},                   {&golden_cove_server},  PRODUCT_SERVER},
    {"Emerald Rapids",        6, {0xcf},                   {&golden_cove_server},  PRODUCT_SERVER},
    {"Granite Rapids",        6, {0xad, 0xae},             {&redwood_cove_server}, PRODUCT_SERVER},
    {"Sierra Forest",         6, {0xaf},                   {&crestmont_server},    PRODUCT_SERVER},
    {"Grand Ridge",           6, {0xb6},                   {&crestmont_server},    PRODUCT_SERVER},
    {"Clearwater Forest",     6, {0xdd},                   {&darkmont_server},     PRODUCT_SERVER},
    {"Diamond Rapids",       19, {0x01},                   {&panther_cove},        PRODUCT_SERVER},
    {"Alder Lake-N",          6, {0xbe},                   {&gracemont},           0},
    {"Bartlett Lake",         6, {0xd7},                   {&golden_cove},         PRODUCT_UNCONFIRMED},

    {"Alder Lake",    6, {0x97, 0x9a},       {&golden_cove, &gracemont},                    0},
    {"Raptor Lake",   6, {0xb7, 0xba, 0xbf}, {&golden_cove, &gracemont},                    0},
    {"Meteor Lake",   6, {0xaa, 0xac},       {&redwood_cove, &crestmont},                   0},
    {"Arrow Lake-U",  6, {0xb5},             {&redwood_cove, &crestmont},                   0},
    {"Arrow Lake",    6, {0xc6},             {&lion_cove, &skymont_arrow_lake},             0},
    {"Arrow Lake-H",  6, {0xc5},             {&lion_cove, &skymont_arrow_lake, &crestmont}, 0},
    {"Lunar Lake",    6, {0xbd},             {&lion_cove, &skymont_lunar_lake},             PRODUCT_MEMORY_SIDE_CACHE},
    {"Panther Lake",  6, {0xcc, 0xe5},       {&cougar_cove, &darkmont},                     PRODUCT_MEMORY_SIDE_CACHE},
    {"Wildcat Lake",  6, {0xd5},             {&cougar_cove, &darkmont},                     PRODUCT_MEMORY_SIDE_CACHE},
    {"Nova Lake",    18, {0x01, 0x03},       {&coyote_cove, &arctic_wolf},                  0},

    /* These have no load-latency event. */
    {"Core 2",                   6, {0x0f, 0x16, 0x17, 0x1d},             {0}, 0},
    {"Atom (Bonnell, Saltwell)", 6, {0x1c, 0x26, 0x27, 0x35, 0x36},       {0}, 0},
    {"Atom (Silvermont)",        6, {0x37, 0x4a, 0x4d, 0x5a, 0x5d},       {0}, 0},
    {"Atom (Airmont)",           6, {0x4c, 0x75},                         {0}, 0},
    {"Atom (Goldmont)",          6, {0x5c, 0x5f, 0x7a},                   {0}, 0},
    {"Atom (Tremont)",           6, {0x86, 0x96, 0x9c},                   {0}, 0},
    {"Xeon Phi",                 6, {0x57, 0x85},                         {0}, 0},
    {"Pentium 4",               15, {0x03, 0x04, 0x06},                   {0}, 0},
};
/* clang-format on */

/* SDM vol. 2A, CPUID, figure "Version Information Returned by CPUID in EAX". */
unsigned signature_family(uint32_t signature)
{
    uint64_t family = bits(signature, 11, 8);
    return (unsigned)(family == 0xf ? family + bits(signature, 27, 20) : family);
}

unsigned signature_model(uint32_t signature)
{
    return (unsigned)((signature_family(signature) >= 6 ? bits(signature, 19, 16) << 4 : 0) | bits(signature, 7, 4));
}

const struct product *product_at(size_t index)
{
    return index < COUNT_OF(products) ? &products[index] : NULL;
}

const struct product *product_of(uint32_t signature)
{
    const unsigned family = signature_family(signature), model = signature_model(signature);
    for (const struct product *product = products; product < products + COUNT_OF(products); product++)
        for (size_t i = 0; product->family == family && i < MAX_PRODUCT_MODELS && product->models[i]; i++)
            if (product->models[i] == model)
                return product;
    return NULL;
}

const struct core *product_core(const struct product *product, uint32_t core_type)
{
    for (size_t i = 0; i < MAX_PRODUCT_CORES && product->cores[i]; i++)
        if (product->cores[i]->core_type == core_type)
            return product->cores[i];
    /* A hybrid model without E-cores reports no type at all. */
    return product->cores[product->cores[1] && core_type_is_atom(core_type)];
}

const struct core *core_named(const char *name, uint32_t signature)
{
    struct span suffix = span_of(name), design = span_cut(&suffix, '-');
    if (name[design.length] && !span_is(suffix, "lp"))
        return NULL;

    const struct product *own = product_of(signature);
    const struct core *best = NULL;
    int best_likeness = -1;
    for (const struct product *product = products; product < products + COUNT_OF(products); product++) {
        int likeness = product == own ? 2 : own && !((product->traits ^ own->traits) & PRODUCT_SERVER);
        for (size_t i = 0; i < MAX_PRODUCT_CORES && product->cores[i]; i++) {
            if (likeness > best_likeness && span_is(design, product->cores[i]->name)) {
                best = product->cores[i];
                best_likeness = likeness;
            }
        }
    }
    return best;
}
