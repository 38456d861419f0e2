/* The source codes of each core family, and where a family's word keeps its code and its flags. */
#pragma once

#include "decoder/data_src.h"
#include "decoder/meaning.h"

/* On whose word a meaning rests, from the most certain to the least. */
enum basis { BASIS_MANUAL, BASIS_LINUX, BASIS_INFERRED };

/* One row of a table. No places mark a reserved code, and all places one that leaves the origin unknown. */
struct code {
    const char *title;
    struct source source;
    uint32_t also; /* places that have no code of their own here, and that we infer are reported with this one */
    enum basis basis;
    uint64_t data_src; /* the level, snoop and region that Linux gives it */
};

#define ORIGIN_UNKNOWN SOURCE(PLACE_ANY, SNOOP_ANY)
#define RESERVED       SOURCE(0, SNOOP_ANY)

/* Rows by code. A row that is left out is that of `base`, and without a base it is reserved. */
struct code_table {
    const struct code *rows;
    size_t count;
    const struct code_table *base;
};

/* What Linux puts in the lock, TLB and blocking fields while no flag is set. */
#define PLAIN_ACCESS  (MEM_TLB_HIT | MEM_TLB_L1 | MEM_TLB_L2 | MEM_BLK_NA)
#define PLAIN_STORE   (MEM_TLB_HIT | MEM_TLB_L2)
#define FLAGS_UNKNOWN (MEM_TLB_NA | MEM_LOCK_NA)

/* Each field is a mask of the raw word; 0 where the word lacks it. */
struct word_layout {
    uint16_t code;
    uint16_t linux_code; /* the bits of the code that Linux looks at, if not all */
    uint16_t off_module; /* when it is set, the code is an off-module response */
    uint16_t locked, stlb_miss, block_data, block_address;
    uint64_t plain_data_src;
};

/* codes_nehalem.c: the four-bit codes of the P-cores up to Redwood Cove, and the one-bit stores. */
extern const struct code_table nehalem_codes, sandy_bridge_codes, skylake_codes, skylake_server_codes, ice_lake_codes,
    ice_lake_server_codes, manual_2016_codes, precise_store_codes, address_store_codes, address_load_codes;

/* codes_atom.c */
extern const struct code_table gracemont_codes, crestmont_codes, arctic_wolf_codes;

/* codes_lion_cove.c */
extern const struct code_table lion_cove_codes, panther_cove_codes;

/* The row for a code; a reserved one if the table has none. */
struct code code_in(const struct code_table *table, uint64_t code);

/* The row's places with those that it also stands for, or why it names none. */
struct meaning code_meaning(const struct code *code, enum operation operation, uint8_t flags);
