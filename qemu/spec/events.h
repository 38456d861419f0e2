// What each counting event of a core counts, and what the offcore or off-module response registers select.
#pragma once

#include "qemu/spec/place.h"

// The things that happen in the model and can be counted. Each happens at a place.
enum occurrence {
    OCCURRENCE_LOAD,
    OCCURRENCE_STORE,
    OCCURRENCE_TAGGED_LOAD, // tagged for load latency, and slower than the threshold
    OCCURRENCE_LOCKED_LOAD,
    OCCURRENCE_SPLIT_LOAD,
    OCCURRENCE_SPLIT_STORE,
    OCCURRENCE_SOFTWARE_PREFETCH,
    OCCURRENCE_READ, // a demand read that the first level passes on to L2
    OCCURRENCE_RFO,  // the same for ownership
    OCCURRENCE_LOAD_WALK_4K,
    OCCURRENCE_LOAD_WALK_LARGE,
    OCCURRENCE_STORE_WALK_4K,
    OCCURRENCE_STORE_WALK_LARGE,
    OCCURRENCE_FORWARD_BLOCK, // an older store holds only part of the load's data
    OCCURRENCE_DATA_BLOCK,    // it holds all, but its data is late
    OCCURRENCE_ADDRESS_BLOCK, // an older store's address is late
    OCCURRENCE_ALIAS_BLOCK,   // it matches in the low 12 bits only
    OCCURRENCE_INSTRUCTION,
    OCCURRENCE_BRANCH,
    OCCURRENCE_TAKEN_BRANCH,
    OCCURRENCE_CYCLE,
    OCCURRENCE_SLOT,
    OCCURRENCE_COUNT
};

enum { NO_RESPONSE_REGISTER = -1, RESPONSE_REGISTER_LIMIT = 4, RESPONSE_FIELD_LIMIT = 3 };

// An event select's code, with UMask2 above the umask.
struct event_code {
    uint8_t event;
    uint16_t umask;
};

struct event_meaning {
    uint64_t places[OCCURRENCE_COUNT];
    int response_register;
};

struct event_row {
    struct event_code code;
    uint32_t counters;
    struct event_meaning meaning;
};

struct response_table {
    uint32_t first_msr;
    unsigned register_count;
    uint64_t writable;
    uint64_t any;         // selects every response
    uint64_t region_zero; // where memory is told apart by region: the bit of region 0, in the first field
    uint64_t fields[PLACE_COUNT][RESPONSE_FIELD_LIMIT]; // the register must have a bit in each that is not zero
};

// "D1/04", or "D1/0100" with a UMask2. No text gives zeros.
struct event_code event_code_parse(struct settings *settings, const char *text);

// A list of struct event_row.
GArray *events_read(struct settings *settings, const char *section);
// What a general counter counts: every row of that event whose umask bits are all selected.
struct event_meaning events_find(const GArray *rows, struct event_code code, unsigned counter);

void responses_read(struct settings *settings, const char *section, struct response_table *table);
bool responses_match(const struct response_table *table, uint64_t selection, enum place place, unsigned region);
