/* Filling in the boot information from UEFI's boot services. It touches no hardware, so that tests can stand in. */
#pragma once

#include "machine/boot_info.h"

#define GNU_EFI_USE_MS_ABI
#include <efi.h>

/* EDK II's mark on the devices of its console (MdeModulePkg, Guid/ConsoleOutDevice.h). */
#define EFI_CONSOLE_OUT_DEVICE_GUID                                                                                    \
    {                                                                                                                  \
        0xd3b36f2c, 0xd551, 0x11d4,                                                                                    \
        {                                                                                                              \
            0x9a, 0x46, 0x00, 0x90, 0x27, 0x3f, 0xc1, 0x4d                                                             \
        }                                                                                                              \
    }

/* From the load options or, failing those, from pebscheck.txt in the image's folder. */
void efi_read_options(struct boot_info *boot, EFI_HANDLE image, EFI_BOOT_SERVICES *services);

/* A graphics output that has a framebuffer, if any has: firmware's console, or else the first. */
void efi_find_screen(struct boot_info *boot, EFI_BOOT_SERVICES *services);

/* Takes the final memory map and ends boot services. After an error they may or may not still work. */
EFI_STATUS efi_leave_firmware(struct boot_info *boot, EFI_HANDLE image, EFI_BOOT_SERVICES *services);
