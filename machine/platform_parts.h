/* The steps of platform_describe(). Those that allocate return false if they could not. */
#pragma once

#include "machine/platform.h"

/* cpus and node_count, from the MADT and SRAT. */
bool platform_describe_cpus(struct platform *platform, platform_allocator *allocate);

/* memory, from the boot information's map, the SRAT and the MRRM. */
bool platform_describe_memory(struct platform *platform, const struct boot_info *boot, platform_allocator *allocate);

/* The console, the FADT's registers and the safe register. `boot` may be NULL. */
void platform_describe_devices(struct platform *platform, const struct boot_info *boot);
