/* The off-module response (OMR) byte, by which Panther Cove and Arctic Wolf report everything beyond their L2. */
#pragma once

#include "decoder/codes.h"

enum {
    OMR_SOURCE = 0x0f,
    OMR_REMOTE = 0x10, /* another socket */
    OMR_MODIFIED = 0x20,
    OMR_SNOOP = 0x40,
    OMR_PROMOTED = 0x80, /* a prefetch that the access caught up with */
};

enum { OMR_LOCAL_SHARED_CACHE = 2, OMR_MMIO = 7, OMR_FIRST_REGION = 8 };

struct code off_module_code(uint8_t response);

/* For OMR_LOCAL_SHARED_CACHE, bits 7:6 are one number instead: no information, snoop miss, snoop hit, no snoop. */
uint64_t off_module_snoop_data_src(unsigned number);

/* What the places become with OMR_REMOTE. Those that no other socket has stay as they are. */
uint32_t places_in_another_socket(uint32_t places);
