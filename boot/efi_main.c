#include "boot/efi_services.h"
#include "boot/handover.h"

/* Called by GNU-EFI's start-up code, which has relocated the image. */
EFI_STATUS efi_main(EFI_HANDLE image, EFI_SYSTEM_TABLE *system);

EFI_STATUS efi_main(EFI_HANDLE image, EFI_SYSTEM_TABLE *system)
{
    static struct boot_info boot;
    static CHAR16 greeting[] = u"Starting pebscheck\r\n";
    EFI_BOOT_SERVICES *services = system->BootServices;
    boot.loader = "efi";
    boot.efi_system_table = (uintptr_t)system;
    if (system->ConOut)
        system->ConOut->OutputString(system->ConOut, greeting);
    /* The boot manager and iPXE arm it, and some firmware lets it run on past ExitBootServices(). */
    services->SetWatchdogTimer(0, 0, 0, NULL);
    efi_read_options(&boot, image, services);
    efi_find_screen(&boot, services);
    EFI_STATUS status = efi_leave_firmware(&boot, image, services);
    if (EFI_ERROR(status))
        return status;
    __asm__ volatile("cli");
    hand_over(&boot);
}
