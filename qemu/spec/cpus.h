// Lays out a machine's logical CPUs.
#pragma once

#include "qemu/spec/spec.h"

// Fills in the CPUs, sockets and nodes with CPUs from the [kind NAME] sections that `kinds` names.
void cpus_read(struct spec *spec, struct settings *settings);
