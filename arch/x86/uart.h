/* One 16550-compatible UART, polled. For console.c. */
#pragma once

#include "machine/serial_port.h"

struct uart {
    struct serial_port port;
    unsigned fifo_size, room; /* bytes that can be sent without a look at the status */
    bool stalled;
};

/* Sets 8 bits, no parity, and the rate if the port names one. False if nothing answers there. */
bool uart_open(struct uart *uart, const struct serial_port *port);

/* A UART that takes nothing for a second loses what it is sent, with no more waiting, until it moves again. */
void uart_send(struct uart *uart, uint8_t byte);
void uart_drain(struct uart *uart);

/* -1 if there is no byte, or only a damaged one. */
int uart_receive(const struct uart *uart);
