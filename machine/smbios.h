/* The product and firmware names in SMBIOS (DMTF DSP0134). Serial numbers, UUIDs and asset tags are never read. */
#pragma once

#include "machine/platform.h"

enum { SMBIOS_ENTRY_POINT_SIZE = 32 };

/* Fills in `product` and `firmware`. False if these bytes are no sound entry point, of either version. */
bool smbios_read(struct platform *platform, const uint8_t *entry_point, physical_reader *read);
