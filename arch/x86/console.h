/* The serial console. No call can hang on a UART that is absent or stuck. One CPU at a time. */
#pragma once

#include "machine/platform.h"

/*
 * Uses `chosen` (from serial_port_parse()); if that is SERIAL_NONE or does not answer, the SPCR's port; failing that,
 * every legacy port that answers. Output before this call goes to the legacy ports. It may be called again.
 */
void console_init(const struct serial_port *chosen, const struct platform *platform);

/* Such as "io:0x3f8,io:0x2f8", "mmio32:0xfe032000" or "none". */
const char *console_description(void);

/* At most so many bytes a second, for BMCs that drop bursts; 0 for the line's own rate. */
void console_set_pace(uint32_t bytes_per_second);

/* Sends CR before each LF. */
void console_write(const char *bytes, size_t length);

/* Returns once the last byte has left the UART. */
void console_drain(void);

/* The next byte received, or -1 after halting that long without one. With 0 it only looks. */
int console_read(uint64_t microseconds);
