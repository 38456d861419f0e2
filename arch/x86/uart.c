#include "arch/x86/uart.h"

#include "arch/x86/clock.h"
#include "arch/x86/instructions.h"
#include "arch/x86/memory.h"

enum uart_register {
    DATA = 0,
    DIVISOR_LOW = 0,
    INTERRUPT_ENABLE = 1,
    DIVISOR_HIGH = 1,
    FIFO_CONTROL = 2,
    INTERRUPT_STATUS = 2,
    LINE_CONTROL = 3,
    MODEM_CONTROL = 4,
    LINE_STATUS = 5,
    REGISTERS = 8,
};

enum { FIFO_ENABLE = 0x01, FIFO_WORKS = 0xc0, FIFO_SIZE = 16 };
enum { EIGHT_BITS_NO_PARITY = 0x03, DIVISOR_ACCESS = 0x80, DTR_AND_RTS = 0x03 };
enum { DATA_READY = 0x01, RECEIVE_ERRORS = 0x1c, FIFO_EMPTY = 0x20, ALL_SENT = 0x40, NOTHING_THERE = 0xff };

static uint8_t read_register(const struct uart *uart, enum uart_register index)
{
    uint64_t address = uart->port.address + index * uart->port.register_size;
    if (uart->port.space == SERIAL_IO)
        return port_read8((uint16_t)address);
    if (uart->port.register_size == 4)
        return (uint8_t)(*(volatile uint32_t *)address);
    if (uart->port.register_size == 2)
        return (uint8_t)(*(volatile uint16_t *)address);
    return *(volatile uint8_t *)address;
}

static void write_register(const struct uart *uart, enum uart_register index, uint8_t value)
{
    uint64_t address = uart->port.address + index * uart->port.register_size;
    if (uart->port.space == SERIAL_IO)
        port_write8((uint16_t)address, value);
    else if (uart->port.register_size == 4)
        *(volatile uint32_t *)address = value;
    else if (uart->port.register_size == 2)
        *(volatile uint16_t *)address = value;
    else
        *(volatile uint8_t *)address = value;
}

static bool await_status(struct uart *uart, uint8_t bit, uint64_t microseconds)
{
    uint64_t deadline = deadline_in(uart->stalled ? 0 : microseconds);
    bool late;
    do {
        late = deadline_passed(deadline);
        uart->stalled = !(read_register(uart, LINE_STATUS) & bit);
        if (uart->stalled)
            spin_pause();
    } while (uart->stalled && !late);
    return !uart->stalled;
}

bool uart_open(struct uart *uart, const struct serial_port *port)
{
    enum { LOADERS_LAST_WORDS = 20 * MILLISECOND };
    *uart = (struct uart){.port = *port};
    if (port->space == SERIAL_NONE ||
        (port->space == SERIAL_MMIO && !memory_map_device(port->address, REGISTERS * port->register_size)) ||
        read_register(uart, LINE_STATUS) == NOTHING_THERE)
        return false;
    await_status(uart, ALL_SENT, LOADERS_LAST_WORDS);
    write_register(uart, LINE_CONTROL, EIGHT_BITS_NO_PARITY);
    if (read_register(uart, LINE_CONTROL) != EIGHT_BITS_NO_PARITY)
        return false;

    write_register(uart, INTERRUPT_ENABLE, 0);
    uint16_t divisor = serial_port_divisor(port);
    if (divisor) {
        write_register(uart, LINE_CONTROL, DIVISOR_ACCESS | EIGHT_BITS_NO_PARITY);
        write_register(uart, DIVISOR_LOW, (uint8_t)divisor);
        write_register(uart, DIVISOR_HIGH, (uint8_t)(divisor >> 8));
        write_register(uart, LINE_CONTROL, EIGHT_BITS_NO_PARITY);
    }
    write_register(uart, MODEM_CONTROL, DTR_AND_RTS);
    write_register(uart, FIFO_CONTROL, FIFO_ENABLE);
    uart->fifo_size = (read_register(uart, INTERRUPT_STATUS) & FIFO_WORKS) == FIFO_WORKS ? FIFO_SIZE : 1;
    uart->stalled = false;
    return true;
}

void uart_send(struct uart *uart, uint8_t byte)
{
    if (uart->room == 0) {
        if (!await_status(uart, FIFO_EMPTY, SECOND))
            return;
        uart->room = uart->fifo_size;
    }
    write_register(uart, DATA, byte);
    uart->room--;
}

void uart_drain(struct uart *uart)
{
    await_status(uart, ALL_SENT, SECOND);
}

int uart_receive(const struct uart *uart)
{
    uint8_t status = read_register(uart, LINE_STATUS);
    if (!(status & DATA_READY))
        return -1;
    uint8_t byte = read_register(uart, DATA);
    return status & RECEIVE_ERRORS ? -1 : byte;
}
