/* Where a 16550-compatible UART is, and how the `console=` option names one. */
#pragma once

#include "lib/span.h"

enum serial_space { SERIAL_NONE, SERIAL_IO, SERIAL_MMIO };

struct serial_port {
    enum serial_space space;
    uint64_t address;
    uint8_t register_size; /* 1, 2 or 4 bytes: both the width of an access and the distance between registers */
    uint32_t baud;         /* 0 keeps the rate that firmware set */
    uint32_t clock_hz;     /* 0 for the PC's 1.8432 MHz */
};

enum { SERIAL_LEGACY_PORTS = 4, SERIAL_DEFAULT_BAUD = 115200 };

/* ttyS0 to ttyS3, at the default rate. */
struct serial_port serial_port_legacy(unsigned index);

/*
 * Reads `ttyS1,115200n8`, `uart,io,0x2f8` or `uart8250,mmio32,0xfe032000,115200`, as Linux spells them
 * (Documentation/admin-guide/kernel-parameters.txt). Returns NULL, or what is wrong with `port` left unchanged.
 */
const char *serial_port_parse(struct span value, struct serial_port *port);

/* Whether a UART could be at that address. */
bool serial_port_is_sound(const struct serial_port *port);

/* What to load into the divisor latch; 0 if no rate is asked for, or the clock cannot give it. */
uint16_t serial_port_divisor(const struct serial_port *port);
