/* Moving to a stack of our own. */
#pragma once

#include <stdint.h>

struct stack {
    _Alignas(16) uint8_t bytes[64 * 1024];
};

/* `top` is the address just past a struct stack. The function must not return. */
_Noreturn void run_on_stack(struct stack *top, void (*function)(void *argument), void *argument);
