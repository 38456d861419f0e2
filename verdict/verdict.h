/* Judges a measurement. The kernel and pebstool run this same code. */
#pragma once

#include "decoder/reading.h"
#include "verdict/measurement.h"

enum verdict { VERDICT_PASS, VERDICT_SKIP, VERDICT_INCONCLUSIVE, VERDICT_FAIL };

enum word_class { WORD_EVIDENCE, WORD_CONTRADICTS, WORD_UNKNOWN, WORD_UNJUDGED };

struct judgement {
    enum verdict verdict;
    bool wants_samples; /* inconclusive so far, and more samples could decide */
    const char *reason; /* empty for a pass */
    uint32_t evidence, contradicting, unknown;
};

const char *verdict_name(enum verdict verdict);
enum word_class classify_word(const struct expectation *expectation, const struct meaning *meaning);
struct judgement judge(const struct measurement *measurement, const struct reading *reading);

/* NULL if the witnesses show the placement, otherwise why they do not. It reads no words. */
const char *placement_doubt(const struct measurement *measurement);

/* In ten-thousandths; 0 without a witness. */
uint32_t witnessed_share(struct counted_witness witness);
