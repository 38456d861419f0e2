/* The ways a run ends. Drain the console first. */
#pragma once

#include "machine/platform.h"

/* Halts the calling CPU for good. */
_Noreturn void power_halt(void);

/* The FADT's reset register, then port 0xCF9, then a triple fault. */
_Noreturn void power_reboot(const struct platform *platform);

/* Writes to QEMU's isa-debug-exit at port 0xF4, which ends QEMU with status 1. Halts where there is none. */
_Noreturn void power_exit_qemu(void);
