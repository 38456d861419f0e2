/* A handler that follows every pointer of a sample, so that a sanitizer sees any that strays. */
#pragma once

#include "decoder/record.h"
#include "lib/bits.h"

struct reading_tally {
    size_t records, bytes;
    volatile uint64_t sink;
};

/* The context is a `struct reading_tally`. */
static inline void read_whole_sample(void *context, const struct sample *sample)
{
    struct reading_tally *tally = context;
    tally->records++;
    tally->bytes += sample->size;
    tally->sink = sample->bytes[0] ^ sample->bytes[sample->size - 1];
    for (unsigned part = 0; part < EXTENDED_PART_COUNT; part++)
        if (sample->extended[part].size)
            tally->sink = sample->extended[part].bytes[sample->extended[part].size - 1];
    for (unsigned index = 0; index < sample->branch_count; index++)
        tally->sink = sample_branch(sample, index).info;
    for (unsigned counter = 0; counter < 64; counter++)
        if (snapshot_counters(&sample->counters) & BIT(counter))
            tally->sink = snapshot_value(&sample->counters, counter);
}
