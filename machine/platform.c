#include "machine/platform.h"

#include "lib/text.h"
#include "machine/platform_parts.h"

#include <string.h>

void platform_add_problem(struct platform *platform, const char *subject, const char *problem)
{
    struct text text = {platform->problems, sizeof platform->problems, strlen(platform->problems)};
    text_add(&text, "%s%s: %s", text.length ? "; " : "", subject, problem);
}

void platform_offer_table(struct platform *platform, const void *table, size_t size)
{
    enum acpi_table which = size >= ACPI_SIGNATURE_SIZE ? acpi_identify(table) : ACPI_TABLES;
    if (which == ACPI_TABLES || platform->tables[which])
        return;
    const char *problem = acpi_check(which, table, size);
    if (problem)
        platform_add_problem(platform, acpi_signature(which), problem);
    else
        platform->tables[which] = table;
}

void platform_describe(struct platform *platform, const struct boot_info *boot, platform_allocator *allocate)
{
    if (!platform_describe_cpus(platform, allocate) || (boot && !platform_describe_memory(platform, boot, allocate)))
        platform_add_problem(platform, "ACPI", "out of memory");
    platform_describe_devices(platform, boot);
}

unsigned platform_distance(const struct platform *platform, int64_t from, int64_t to)
{
    const uint8_t *slit = platform->tables[ACPI_SLIT];
    int64_t count = (int64_t)acpi_field(slit, SLIT_LOCALITIES, 8);
    return from >= 0 && from < count && to >= 0 && to < count ? slit[SLIT_DISTANCES + from * count + to] : 0;
}
