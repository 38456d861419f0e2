/* What the parsers of the three record families share. */
#pragma once

#include "decoder/record.h"

/* Bytes not yet parsed. */
struct cursor {
    const uint8_t *at;
    size_t left;
};

/* Each parses the record at the cursor, which is not empty, and moves past it. Padding leaves `sample->size` 0. */
enum record_error parse_fixed_record(struct record_layout layout, struct cursor *buffer, struct sample *sample);
enum record_error parse_adaptive_record(struct record_layout layout, struct cursor *buffer, struct sample *sample);
enum record_error parse_architectural_record(struct record_layout layout, struct cursor *buffer, struct sample *sample);

enum { QUADWORD = 8, BRANCH_SIZE = 3 * QUADWORD };

/* The next `size` bytes, or NULL if there are fewer. */
const uint8_t *cursor_take(struct cursor *cursor, size_t size);

/* Takes a record or fragment whose header gave its size, and sets `groups` to what follows the header. */
enum record_error cursor_take_record(struct cursor *buffer, size_t size, size_t header_size, struct cursor *groups);

uint64_t quadword_at(const uint8_t *bytes, size_t offset);

/* `fields` are the data source, the latency and the transaction word, which stand together in both group formats. */
void set_memory(struct sample *sample, struct record_layout layout, uint64_t address, const uint8_t *fields);

/* Groups that adaptive and architectural records lay out alike. False if the bytes do not hold the group. */
bool take_registers(struct cursor *groups, struct sample *sample);
bool take_branches(struct cursor *groups, unsigned count, struct sample *sample);
bool take_counters(struct cursor *groups, struct sample *sample);
