// Runs QEMU to its end, with its serial output copied to standard output.
#pragma once

#include "qemu/launcher/command.h"

// With a checker, the serial output goes to that program too; QEMU is stopped when it exits, and its status is the
// result. Without one, the result is 0 if QEMU ends well by itself. QEMU never outlives the launcher.
int supervise(const struct command *command, const char *const *checker_arguments, unsigned timeout_seconds,
              GError **error);
