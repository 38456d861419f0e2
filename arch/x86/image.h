/* Where the kernel lies in memory, from linker.ld. Both ends are page-aligned. */
#pragma once

#include <stdint.h>

extern uint8_t image_start[], image_end[];
