// A machine's CPUs, memory nodes and ACPI tables, as arguments for QEMU.
#pragma once

#include "qemu/launcher/command.h"
#include "qemu/spec/spec.h"

gboolean hardware_add_arguments(struct command *command, const struct spec *spec, GError **error);
