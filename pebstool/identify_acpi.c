#include "pebstool/identify.h"

#include "lib/bits.h"
#include "pebstool/cli.h"

#include <errno.h>
#include <stdio.h>

static void *allocate(size_t size)
{
    return g_try_malloc0(MAX(size, 1));
}

/* Tables go by their signatures, since tools name the files APIC, apic.dat or APIC1. Returns whether it is one. */
static bool offer_file(struct platform *platform, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        cli_refuse("%s: %s%s", path, g_strerror(errno), errno == EACCES ? " (only root can read Linux's copies)" : "");
    uint8_t *table = g_malloc(ACPI_LENGTH_LIMIT);
    size_t size = fread(table, 1, ACPI_HEADER_SIZE, file);
    /* acpidump's text opens with "APIC @ 0x", and iasl's with a comment. */
    const bool wanted = size >= ACPI_SIGNATURE_SIZE && acpi_identify(table) != ACPI_TABLES &&
                        !(size == ACPI_HEADER_SIZE && memcmp(table + ACPI_SIGNATURE_SIZE, " @ ", 3) == 0);
    if (wanted)
        size += fread(table + size, 1, ACPI_LENGTH_LIMIT - size, file);
    if (ferror(file))
        cli_refuse("%s: %s", path, g_strerror(errno));
    fclose(file);
    if (!wanted) {
        g_free(table);
        return false;
    }
    const enum acpi_table which = acpi_identify(table);
    table = g_realloc(table, size);
    platform_offer_table(platform, table, size);
    if (platform->tables[which] != table)
        g_free(table);
    return true;
}

/* The firmware's memory map is no ACPI table. This one has RAM wherever the SRAT does, but for the PCI hole. */
static void assume_memory(struct boot_info *boot, const uint8_t *srat)
{
    enum { BASE = 8, SIZE = 16 };
    boot_add_memory(boot, 2 * GIB, 2 * GIB, BOOT_MEMORY_RESERVED);
    if (!srat)
        boot_add_memory(boot, 0, 2 * GIB, BOOT_MEMORY_FREE);
    for (struct acpi_entry entry = {0}; acpi_next_entry(srat, &entry);) {
        enum { FLAGS = 28, NON_VOLATILE = 1 << 2 };
        if (entry.type == SRAT_MEMORY && acpi_srat_node(srat, &entry) >= 0)
            boot_add_memory(boot, read_field(entry.bytes, BASE, 8), read_field(entry.bytes, SIZE, 8),
                            entry.bytes[FLAGS] & NON_VOLATILE ? BOOT_MEMORY_PERSISTENT : BOOT_MEMORY_FREE);
    }
}

static int order_paths(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

const struct platform *identify_platform(const char *folder)
{
    static struct platform platform;
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &error);
    if (!listing)
        cli_refuse("%s", error->message);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));)
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, order_paths);

    bool any = false;
    for (unsigned i = 0; i < paths->len; i++)
        if (g_file_test(paths->pdata[i], G_FILE_TEST_IS_REGULAR))
            any |= offer_file(&platform, paths->pdata[i]);
    if (!any)
        cli_refuse("%s holds no binary ACPI table of use here; `acpidump -b` writes them", folder);

    g_autofree struct boot_info *boot = g_new0(struct boot_info, 1);
    assume_memory(boot, platform.tables[ACPI_SRAT]);
    platform_describe(&platform, boot, allocate);
    return &platform;
}
