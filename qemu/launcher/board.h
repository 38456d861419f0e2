// What surrounds the processors: serial ports, display, and how much memory and how many CPUs there are.
#pragma once

#include "qemu/launcher/command.h"

GOptionGroup *board_options(void);

// Adds the devices. Whatever QEMU writes to its standard output is taken as the serial log.
gboolean board_add_arguments(struct command *command, GError **error);

// The machine lays these out over its sockets and nodes. Zero leaves the choice to it.
unsigned board_memory_mib(void);
unsigned board_cpu_count(void);
