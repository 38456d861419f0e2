/* MSR writes that can be taken back. A journal belongs to one CPU. */
#pragma once

#include "lib/text.h"

#include <stdbool.h>
#include <stdint.h>

enum { JOURNAL_CAPACITY = 64 };

struct journal {
    struct {
        uint32_t msr;
        uint64_t before;
    } entries[JOURNAL_CAPACITY];
    unsigned length;
    uint32_t refused; /* the first MSR that faulted since this was last set to 0 */
};

void journal_write(struct journal *journal, uint32_t msr, uint64_t value);

/* Clears and sets bits, writing only if that changes something. Returns the value before. */
uint64_t journal_change(struct journal *journal, uint32_t msr, uint64_t clear, uint64_t set);

/* Takes back every write, the latest first, until `length` entries are left. */
void journal_undo(struct journal *journal, unsigned length);

/* Appends ` msr-0x3f1=0x8` for the registers from entry `first` on, as they stand now. */
void journal_describe(const struct journal *journal, unsigned first, struct text *text);
