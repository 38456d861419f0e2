#include "arch/x86/console.h"

#include "arch/x86/clock.h"
#include "arch/x86/instructions.h"
#include "arch/x86/smp.h"
#include "arch/x86/uart.h"
#include "lib/bits.h"
#include "lib/text.h"

static struct uart uarts[SERIAL_LEGACY_PORTS];
static unsigned uart_count;
static bool initialised;
static char description[64];
static uint64_t ticks_per_byte, next_byte_time;

static bool add_port(const struct serial_port *port)
{
    if (!uart_open(&uarts[uart_count], port))
        return false;
    uart_count++;
    return true;
}

static void add_legacy_ports(void)
{
    for (unsigned i = 0; i < SERIAL_LEGACY_PORTS; i++) {
        struct serial_port port = serial_port_legacy(i);
        add_port(&port);
    }
    initialised = true;
}

void console_init(const struct serial_port *chosen, const struct platform *platform)
{
    console_drain();
    uart_count = 0;
    initialised = add_port(chosen) || add_port(&platform->console);
    if (!initialised)
        add_legacy_ports();
}

const char *console_description(void)
{
    static const char *const mmio_names[] = {[1] = "mmio", [2] = "mmio16", [4] = "mmio32"};
    struct text text = TEXT_IN(description);
    for (unsigned i = 0; i < uart_count; i++) {
        const struct serial_port *port = &uarts[i].port;
        text_add(&text, "%s%s:0x%lx", i ? "," : "", port->space == SERIAL_IO ? "io" : mmio_names[port->register_size],
                 port->address);
    }
    return uart_count ? description : "none";
}

void console_set_pace(uint32_t bytes_per_second)
{
    ticks_per_byte = bytes_per_second ? clock_hz() / bytes_per_second : 0;
}

static void send(char byte)
{
    if (ticks_per_byte) {
        /* A panic may go on here on a CPU whose TSC lags. */
        for (uint64_t due = smaller(next_byte_time, clock_now() + ticks_per_byte); !deadline_passed(due);)
            spin_pause();
        next_byte_time = clock_now() + ticks_per_byte;
    }
    for (unsigned i = 0; i < uart_count; i++)
        uart_send(&uarts[i], (uint8_t)byte);
}

void console_write(const char *bytes, size_t length)
{
    if (!initialised)
        add_legacy_ports();
    for (size_t i = 0; i < length && uart_count; i++) {
        if (bytes[i] == '\n')
            send('\r');
        send(bytes[i]);
    }
}

void console_drain(void)
{
    for (unsigned i = 0; i < uart_count; i++)
        uart_drain(&uarts[i]);
}

int console_read(uint64_t microseconds)
{
    /* At 115200 baud a pasted line fills the FIFO in 1.4 ms. */
    uint64_t interval = uart_count ? smaller(MILLISECOND, microseconds) : microseconds;
    for (uint64_t deadline = deadline_in(microseconds);; smp_sleep(interval)) {
        for (unsigned i = 0; i < uart_count; i++) {
            int byte = uart_receive(&uarts[i]);
            if (byte >= 0)
                return byte;
        }
        if (deadline_passed(deadline))
            return -1;
    }
}
