/* Filling in the boot information from UEFI's boot services. It touches no hardware, so that tests can stand in. */
#pragma once

#include "machine/boot_info.h"

#define GNU_EFI_USE_MS_ABI
#include <efi.h>

/* From the load options or, failing those, from pebscheck.txt in the image's folder. */
void efi_read_options(struct boot_info *boot, EFI_HANDLE image, EFI_BOOT_SERVICES *services);

/* The first graphics output that has a framebuffer, if any has. */
void efi_find_screen(struct boot_info *boot, EFI_BOOT_SERVICES *services);

/* Takes the final memory map and ends boot services. After an error they may or may not still work. */
EFI_STATUS efi_leave_firmware(struct boot_info *boot, EFI_HANDLE image, EFI_BOOT_SERVICES *services);
