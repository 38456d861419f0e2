#include "decoder/reading.h"

static struct meaning read_physically(const struct reading *reading, const struct variant *variant,
                                      enum operation operation, uint64_t raw)
{
    (void)reading;
    return variant_meaning(variant, operation, raw);
}

const struct reading physical_reading = {"physical", read_physically};
