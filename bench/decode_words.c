/* Usage: decode_words VARIANT
 * Prints the nanoseconds per word that the decoder and one table look-up take on a million random words, and their
 * ratio. The decoder's time includes filling its tables; the look-up's does not. */
#include "decoder/variant.h"
#include "lib/random.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { WORDS = 1000 * 1000, ROUNDS = 25 };

static uint64_t words[WORDS], decoded[WORDS], looked_up[WORDS], by_low_bits[UINT16_MAX + 1];

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

__attribute__((noinline)) static void decode(const struct variant *variant)
{
    struct data_src_table table;
    variant_tabulate(variant, OPERATION_LOAD, &table);
    for (size_t i = 0; i < WORDS; i++)
        decoded[i] = data_src_look_up(&table, words[i]);
}

__attribute__((noinline)) static void look_up(const struct variant *variant)
{
    (void)variant;
    for (size_t i = 0; i < WORDS; i++)
        looked_up[i] = by_low_bits[(uint16_t)words[i]];
}

static double fastest(void (*work)(const struct variant *), const struct variant *variant)
{
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = now();
        work(variant);
        const double taken = now() - start;
        best = round == 0 || taken < best ? taken : best;
    }
    return best / WORDS;
}

int main(int argc, char **argv)
{
    const struct variant *variant = argc == 2 ? variant_named(argv[1]) : NULL;
    if (!variant) {
        fputs("Usage: decode_words VARIANT\n", stderr);
        return 2;
    }
    uint64_t seed = 1;
    for (size_t i = 0; i < WORDS; i++)
        words[i] = random_next(&seed);
    for (uint64_t raw = 0; raw < COUNT_OF(by_low_bits); raw++)
        by_low_bits[raw] = variant_data_src(variant, OPERATION_LOAD, raw);

    const double ours = fastest(decode, variant), limit = fastest(look_up, variant);
    if (memcmp(decoded, looked_up, sizeof(decoded)) != 0) {
        fputs("decode_words: the two disagree\n", stderr);
        return 1;
    }
    printf("%.2f %.2f %.2f\n", ours, limit, ours / limit);
    return 0;
}
