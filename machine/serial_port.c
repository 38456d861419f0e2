#include "machine/serial_port.h"

#include "lib/bits.h"

struct serial_port serial_port_legacy(unsigned index)
{
    static const uint16_t addresses[SERIAL_LEGACY_PORTS] = {0x3f8, 0x2f8, 0x3e8, 0x2e8};
    return (struct serial_port){
        .space = SERIAL_IO, .address = addresses[index], .register_size = 1, .baud = SERIAL_DEFAULT_BAUD};
}

static const char *parse_place(struct span *rest, struct serial_port *port)
{
    static const struct {
        const char *name;
        enum serial_space space;
        uint8_t register_size;
    } spaces[] = {
        {"io", SERIAL_IO, 1}, {"mmio", SERIAL_MMIO, 1}, {"mmio16", SERIAL_MMIO, 2}, {"mmio32", SERIAL_MMIO, 4}};

    struct span name = span_cut(rest, ',');
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        if (span_is(name, spaces[i].name))
            *port = (struct serial_port){.space = spaces[i].space, .register_size = spaces[i].register_size};
    if (port->space == SERIAL_NONE)
        return "after uart comes io, mmio, mmio16 or mmio32";
    if (!span_number(span_cut(rest, ','), &port->address) || !serial_port_is_sound(port))
        return "a UART cannot be at that address";
    return NULL;
}

/* The rate may be followed by parity and word length, of which only the usual "n8" is supported. */
static const char *parse_rate(struct span *rest, struct serial_port *port)
{
    struct span format = span_cut(rest, ','), digits = span_cut(&format, 'n');
    uint64_t baud, clock = 0;
    if (!span_number(digits, &baud) || baud == 0 || baud > UINT32_MAX || (format.length && !span_is(format, "8")))
        return "the rate is written 115200 or 115200n8; parity and flow control are not supported";
    if (rest->length && (!span_number(*rest, &clock) || clock == 0 || clock > UINT32_MAX))
        return "only the UART's clock in Hz may follow the rate";
    port->baud = (uint32_t)baud;
    port->clock_hz = (uint32_t)clock;
    return serial_port_divisor(port) ? NULL : "the UART's clock cannot give that rate";
}

const char *serial_port_parse(struct span value, struct serial_port *port)
{
    struct serial_port parsed = {0};
    struct span device = span_cut(&value, ',');
    const char *problem = NULL;
    uint64_t index;
    if (span_is(device, "uart") || span_is(device, "uart8250"))
        problem = parse_place(&value, &parsed);
    else if (span_skip(&device, "ttyS") && span_number(device, &index) && index < SERIAL_LEGACY_PORTS)
        parsed = serial_port_legacy((unsigned)index);
    else
        problem = "expected ttyS0 to ttyS3, uart,io,PORT or uart,mmio32,ADDRESS";
    if (!problem && value.length)
        problem = parse_rate(&value, &parsed);
    if (!problem)
        *port = parsed;
    return problem;
}

bool serial_port_is_sound(const struct serial_port *port)
{
    enum { REGISTERS = 8, PORT_LIMIT = 0x10000, PHYSICAL_ADDRESS_BITS = 52 };
    uint64_t limit = port->space == SERIAL_IO ? PORT_LIMIT : BIT(PHYSICAL_ADDRESS_BITS);
    return port->address != 0 && port->address <= limit - REGISTERS && port->address % port->register_size == 0;
}

uint16_t serial_port_divisor(const struct serial_port *port)
{
    enum { PC_CLOCK_HZ = 1843200, CLOCKS_PER_BIT = 16, TOLERANCE_PERCENT = 3 };
    uint64_t clock = port->clock_hz ? port->clock_hz : PC_CLOCK_HZ, needed = (uint64_t)port->baud * CLOCKS_PER_BIT;
    uint64_t divisor = needed ? (clock + needed / 2) / needed : 0;
    uint64_t error = larger(divisor * needed, clock) - smaller(divisor * needed, clock);
    return divisor <= UINT16_MAX && error * 100 <= clock * TOLERANCE_PERCENT ? (uint16_t)divisor : 0;
}
