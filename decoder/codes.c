#include "decoder/codes.h"

struct code code_in(const struct code_table *table, uint64_t code)
{
    for (; table; table = table->base)
        if (code < table->count && table->rows[code].title)
            return table->rows[code];
    return (struct code){"reserved", RESERVED, 0, BASIS_LINUX, MEM_NO_LEVEL};
}

struct meaning code_meaning(const struct code *code, enum operation operation, uint8_t flags)
{
    struct meaning meaning = {CERTAINTY_KNOWN, operation, code->source, flags};
    meaning.source.places |= code->also;
    if (code->source.places == 0)
        meaning.certainty = CERTAINTY_RESERVED;
    else if (code->source.places == PLACE_ANY)
        meaning.certainty = CERTAINTY_UNKNOWN;
    return meaning;
}
