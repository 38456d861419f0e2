/* Exceptions and interrupts. NMIs and stray interrupts are survived, as is a #GP from msr.h; all else is a panic. */
#pragma once

/*
 * `what` is one short line, such as "#PF on CPU 3". `registers` is lines of `key=value` words, each ended by '\n'.
 * It runs once, on the CPU that faulted and a stack of its own, after the others have been stopped. It may use the
 * console, the screen and power.h. If it returns or faults, that CPU halts.
 */
typedef void panic_handler(const char *what, const char *registers);

/*
 * The kernel's first call. Gives the boot CPU what every CPU gets: descriptor tables, machine checks, SSE, the PAT,
 * and CPUID without the limit that firmware can put on it.
 */
void traps_init(panic_handler *handler);

/* Ends in the handler, with no registers. */
_Noreturn void panic(const char *what);
