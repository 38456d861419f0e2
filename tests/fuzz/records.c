/* libFuzzer target: the first byte chooses the layout, the rest is a PEBS buffer. */
#include <stdlib.h>

#include "tests/unit/support/record_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    struct record_layout layout = {.format = data[0] & 0xf, .split_latency = data[0] & 0x10};
    struct reading_tally tally = {0};
    records_parse(layout, data + 1, size - 1, read_whole_sample, &tally);
    if (tally.bytes >= size)
        abort();
    return 0;
}
