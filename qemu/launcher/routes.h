// The ways from power-on to the kernel's entry point.
#pragma once

#include "qemu/launcher/command.h"

GOptionGroup *routes_options(void);

// Adds the firmware, media and network of the route chosen with --boot, so that the kernel gets these options.
gboolean routes_add_arguments(struct command *command, const char *kernel_options, GError **error);
