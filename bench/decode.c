#include "bench/decode.h"

#include "decoder/variant.h"
#include "lib/random.h"

#include <glib.h>

enum { WORDS = 1000000, ROUNDS = 30 };

static uint64_t words[WORDS];
/* Not static, so that the compiler must store every result. */
uint64_t decoded_words[WORDS];
struct data_src_table decoding_table;

static double nanoseconds_a_word(GTimer *timer)
{
    double seconds = g_timer_elapsed(timer, NULL);
    g_timer_start(timer);
    return seconds * 1e9 / WORDS;
}

struct decode_times time_decoding(const char *variant_name)
{
    uint64_t random = 1;
    for (size_t i = 0; i < WORDS; i++)
        words[i] = random_next(&random);

    struct decode_times best = {G_MAXDOUBLE, G_MAXDOUBLE};
    g_autoptr(GTimer) timer = g_timer_new();
    for (unsigned round = 0; round < ROUNDS; round++) {
        variant_tabulate(variant_named(variant_name), OPERATION_LOAD, &decoding_table);
        for (size_t i = 0; i < WORDS; i++)
            decoded_words[i] = data_src_look_up(&decoding_table, words[i]);
        double decoder = nanoseconds_a_word(timer);
        for (size_t i = 0; i < WORDS; i++)
            decoded_words[i] = decoding_table.by_code[words[i] % COUNT_OF(decoding_table.by_code)];
        double one_look_up = nanoseconds_a_word(timer);
        best = (struct decode_times){MIN(best.decoder, decoder), MIN(best.one_look_up, one_look_up)};
    }
    return best;
}
