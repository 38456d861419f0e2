/* All that one scenario yields, and all that it takes to judge it: the log carries it whole. */
#pragma once

#include "decoder/variant.h"

enum { MAX_OUTCOMES = 4, MAX_WORDS = 48 };

struct expectation {
    enum operation operation;
    struct source outcomes[MAX_OUTCOMES]; /* each is true of the placement */
    uint32_t outcome_count;
    uint8_t false_flags; /* a word that carries one of these contradicts */
    uint8_t raised_flag; /* if not 0, this flag must be clearly more frequent than in the control loop */
};

struct word_count {
    uint64_t raw;
    uint32_t count;
    uint32_t latency; /* the median, in core cycles */
};

/* Words from the scenario's own instruction and addresses. */
struct histogram {
    struct word_count words[MAX_WORDS];
    uint32_t word_count;
    uint32_t unlisted; /* records whose word found no room above */
};

/* Of so many accesses, counting events saw so many come from the expected place, or have the raised flag. */
struct counted_witness {
    uint32_t accesses; /* 0: the core has no such event */
    uint32_t hits;
};

/* Median TSC ticks that 16 dependent accesses took, and the range that the place allows on this machine. */
struct timed_witness {
    uint32_t ticks; /* 0: not timed */
    uint32_t least, most;
};

/* What went wrong besides the words. */
enum trouble {
    TROUBLE_NONE,
    TROUBLE_RECORDS,   /* records were malformed or lost: a failure under every reading */
    TROUBLE_DISTURBED, /* the measurement could not be completed or repeated: no verdict under any */
};

struct measurement {
    const struct variant *variant;
    struct expectation expectation;
    struct histogram histogram;
    struct histogram control; /* empty without a raised flag */
    uint32_t foreign;         /* records with another instruction or address */
    struct counted_witness counted, counted_flag;
    struct timed_witness timed;
    enum trouble trouble; /* the test's reason names it */
};
