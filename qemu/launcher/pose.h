// Makes a machine pose as a real one: its identity, caches, topology and PMU leaves come from a dump, on fewer CPUs.
#pragma once

#include <glib.h>

// The settings of that machine, or with a NULL name of the one that lists the dump's model.
GKeyFile *pose_load(const char *machine_name, const GArray *dump, GError **error);
