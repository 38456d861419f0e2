// The emulated machine: a machine file made into QEMU's processors, memory nodes and ACPI tables, and the plugin.
#pragma once

#include "qemu/launcher/command.h"

GOptionGroup *machine_options(void);
// The lists of machines and faults. The caller frees the text.
char *machine_help(void);

gboolean machine_add_arguments(struct command *command, GError **error);
