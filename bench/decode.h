/* Times the decoder in this process. */
#pragma once

/* Nanoseconds for each of a million random load words. */
struct decode_times {
    double decoder, one_look_up;
};

struct decode_times time_decoding(const char *variant_name);
