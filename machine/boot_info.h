/* What every loader's hand-over is reduced to, so that nothing later cares which one ran. It points at nothing of the
 * loader's. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where entries of the map overlap, the later kind wins. */
enum boot_memory_kind {
    BOOT_MEMORY_ABSENT,
    BOOT_MEMORY_FREE,
    BOOT_MEMORY_SPECIAL,       /* volatile RAM that firmware set aside for a purpose (HBM, CXL) */
    BOOT_MEMORY_BOOT_SERVICES, /* free on paper, but some firmware goes on using it */
    BOOT_MEMORY_IN_USE,        /* RAM that holds this kernel, ACPI tables or firmware's own code and data */
    BOOT_MEMORY_PERSISTENT,
    BOOT_MEMORY_RESERVED,
};

struct boot_memory {
    uint64_t base, end;
    enum boot_memory_kind kind;
};

enum boot_screen_kind { BOOT_SCREEN_NONE, BOOT_SCREEN_VGA_TEXT, BOOT_SCREEN_PIXELS };

struct boot_screen {
    enum boot_screen_kind kind;
    uint64_t address;
    uint32_t width, height; /* in pixels, or in characters */
    uint32_t pitch;         /* bytes from one row to the next */
    uint32_t bytes_per_pixel;
    uint32_t channel_masks[3]; /* red, green, blue */
};

enum { BOOT_MEMORY_LIMIT = 1024, BOOT_COMMAND_LINE_LIMIT = 1023, BOOT_RSDP_SIZE = 36 };

struct boot_info {
    const char *loader;  /* "multiboot1", "multiboot2-bios", "multiboot2-uefi" or "efi" */
    const char *problem; /* NULL, or why the hand-over cannot be trusted; the run then has no verdict */
    /* Printable ASCII words, one space apart, without quotes or the image's own name. */
    char command_line[BOOT_COMMAND_LINE_LIMIT + 1];
    struct boot_memory memory[BOOT_MEMORY_LIMIT]; /* as firmware listed it; read it through boot_memory_at() */
    uint32_t memory_count;
    uint8_t rsdp[BOOT_RSDP_SIZE]; /* the loader's copy of ACPI's root pointer, or zeros */
    uint64_t efi_system_table;    /* 0 under a BIOS */
    struct boot_screen screen;
};

/* Makes physical memory readable; NULL if it cannot be. */
typedef const void *physical_reader(uint64_t address, size_t size);

/* Where every way in ends: on the boot CPU, in 64-bit mode, relocated, with interrupts off. */
_Noreturn void kernel_main(const struct boot_info *boot);

/* The stretch of one kind that starts at `address`. The last one ends at UINT64_MAX. */
struct boot_memory boot_memory_at(const struct boot_info *boot, uint64_t address);

bool boot_memory_is_ram(const struct boot_info *boot, uint64_t address);

void boot_add_memory(struct boot_info *boot, uint64_t base, uint64_t size, enum boot_memory_kind kind);

/* UEFI memory descriptors, `stride` bytes apart. */
void boot_add_efi_memory(struct boot_info *boot, const void *descriptors, size_t size, size_t stride);

/* Takes 8-bit or UCS-2 text (`unit` is 1 or 2), up to a NUL or `size` bytes. A byte-order mark overrides `unit`. */
void boot_set_command_line(struct boot_info *boot, const void *text, size_t size, size_t unit);

/* For loaders that may put the image's name, path or URL before the options. */
void boot_drop_image_name(struct boot_info *boot);

/* Keeps the screen only if its geometry is sound. */
void boot_set_screen(struct boot_info *boot, const struct boot_screen *screen);
