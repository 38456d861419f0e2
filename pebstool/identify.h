/* What `pebstool identify` found, and its two ways of saying so. */
#pragma once

#include "scenarios/plan.h"

#include <glib.h>

struct identification {
    const struct machine *machine;   /* NULL without a dump */
    const struct platform *platform; /* NULL without ACPI tables */
    GPtrArray *assumptions;          /* sentences */
};

/* Runs the kernel's parsers on a folder of binary tables. Refuses a folder without any. It lasts until exit. */
const struct platform *identify_platform(const char *folder);

/* Whether every kind of core can be sampled. */
bool machine_is_supported(const struct machine *machine);

/* "architectural", "adaptive" or "fixed", for a supported CPU. */
const char *pebs_interface_name(const struct cpu *cpu);

void identify_print_text(const struct identification *found);
void identify_print_json(const struct identification *found);
