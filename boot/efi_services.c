#include "boot/efi_services.h"

#include "lib/bits.h"
#include "lib/span.h"

#include <string.h>

/* Whether all up to a NUL or the end is ASCII text, in characters of `unit` bytes. */
static bool is_text(const uint8_t *bytes, size_t size, size_t unit)
{
    enum { BYTE_ORDER_MARK = 0xfeff };
    for (size_t offset = 0; offset + unit <= size; offset += unit) {
        uint64_t character = read_field(bytes, offset, unit);
        if (character == '\0')
            break;
        if ((character < ' ' || character > '~') && character != BYTE_ORDER_MARK && character != '\t' &&
            character != '\r' && character != '\n')
            return false;
    }
    return true;
}

/*
 * A boot entry may hold any bytes, and firmware puts labels and data of its own there, which must not cost the run.
 * The shell and iPXE pass UCS-2 text; efibootmgr writes 8-bit text unless told not to.
 */
static void read_load_options(struct boot_info *boot, const uint8_t *options, size_t size)
{
    if (!options)
        return;
    size_t unit = is_text(options, size, sizeof(CHAR16)) ? sizeof(CHAR16) : 1;
    if (is_text(options, size, unit))
        boot_set_command_line(boot, options, size, unit);
    if (span_matches(span_of("*=*"), boot->command_line) || span_matches(span_of("*pebscheck*"), boot->command_line))
        boot_drop_image_name(boot);
    else
        boot->command_line[0] = '\0';
}

enum { PATH_LIMIT = 256 };

/* The image's path may be spread over several nodes (UEFI 2.10, section 10.3.5.4). */
static bool options_path(CHAR16 path[PATH_LIMIT], const EFI_DEVICE_PATH *node)
{
    static const CHAR16 name[] = u"pebscheck.txt";
    size_t length = 0, folder_length = 0;
    for (; node && !IsDevicePathEnd(node) && (size_t)DevicePathNodeLength(node) >= sizeof *node;
         node = NextDevicePathNode(node)) {
        if (DevicePathType(node) != MEDIA_DEVICE_PATH || DevicePathSubType(node) != MEDIA_FILEPATH_DP)
            continue;
        CHAR16 character = '\\';
        for (size_t offset = sizeof *node; character; offset += sizeof character) {
            if (length + COUNT_OF(name) >= PATH_LIMIT)
                return false;
            if (character != '\\' && character != '/') {
                path[length++] = character;
            } else if (length == 0 || length > folder_length) {
                path[length++] = '\\';
                folder_length = length;
            }
            character = offset + 1 < (size_t)DevicePathNodeLength(node) ? (CHAR16)read_field(node, offset, 2) : 0;
        }
    }
    memcpy(path + folder_length, name, sizeof name);
    return true;
}

static void read_options_file(struct boot_info *boot, const EFI_LOADED_IMAGE *loaded, EFI_BOOT_SERVICES *services)
{
    static char text[8 * BOOT_COMMAND_LINE_LIMIT];
    EFI_GUID protocol = EFI_SIMPLE_FILE_SYSTEM_PROTOCOL_GUID;
    EFI_SIMPLE_FILE_SYSTEM_PROTOCOL *volume;
    EFI_FILE_HANDLE root, file;
    CHAR16 path[PATH_LIMIT];
    if (!options_path(path, loaded->FilePath) ||
        EFI_ERROR(services->HandleProtocol(loaded->DeviceHandle, &protocol, (void **)&volume)) ||
        EFI_ERROR(volume->OpenVolume(volume, &root)))
        return;
    if (!EFI_ERROR(root->Open(root, &file, path, EFI_FILE_MODE_READ, 0))) {
        UINTN size = sizeof text;
        if (EFI_ERROR(file->Read(file, &size, text)) || size == sizeof text)
            boot->problem = "pebscheck.txt cannot be read, or is too long";
        else
            boot_set_command_line(boot, text, size, 1);
        file->Close(file);
    }
    root->Close(root);
}

void efi_read_options(struct boot_info *boot, EFI_HANDLE image, EFI_BOOT_SERVICES *services)
{
    EFI_GUID protocol = EFI_LOADED_IMAGE_PROTOCOL_GUID;
    EFI_LOADED_IMAGE *loaded;
    if (EFI_ERROR(services->HandleProtocol(image, &protocol, (void **)&loaded)))
        return;
    read_load_options(boot, loaded->LoadOptions, loaded->LoadOptionsSize);
    if (!boot->command_line[0])
        read_options_file(boot, loaded, services);
}

static void offer_screen(struct boot_info *boot, const EFI_GRAPHICS_OUTPUT_PROTOCOL_MODE *mode)
{
    const EFI_GRAPHICS_OUTPUT_MODE_INFORMATION *format = mode->Info;
    EFI_PIXEL_BITMASK masks = format->PixelInformation;
    if (format->PixelFormat == PixelRedGreenBlueReserved8BitPerColor)
        masks = (EFI_PIXEL_BITMASK){0xff, 0xff00, 0xff0000, 0xff000000};
    else if (format->PixelFormat == PixelBlueGreenRedReserved8BitPerColor)
        masks = (EFI_PIXEL_BITMASK){0xff0000, 0xff00, 0xff, 0xff000000};
    else if (format->PixelFormat != PixelBitMask)
        return;
    uint32_t depth = floor_log2(masks.RedMask | masks.GreenMask | masks.BlueMask | masks.ReservedMask | 1) / 8 + 1;
    boot_set_screen(boot, &(struct boot_screen){.kind = BOOT_SCREEN_PIXELS,
                                                .address = mode->FrameBufferBase,
                                                .width = format->HorizontalResolution,
                                                .height = format->VerticalResolution,
                                                .pitch = format->PixelsPerScanLine * depth,
                                                .bytes_per_pixel = depth,
                                                .channel_masks = {masks.RedMask, masks.GreenMask, masks.BlueMask}});
}

static void offer_screen_of(struct boot_info *boot, EFI_HANDLE adapter, EFI_BOOT_SERVICES *services)
{
    EFI_GUID protocol = EFI_GRAPHICS_OUTPUT_PROTOCOL_GUID;
    EFI_GRAPHICS_OUTPUT_PROTOCOL *output;
    if (!EFI_ERROR(services->HandleProtocol(adapter, &protocol, (void **)&output)) && output->Mode &&
        output->Mode->Info)
        offer_screen(boot, output->Mode);
}

/* The last sound offer stands. */
void efi_find_screen(struct boot_info *boot, EFI_BOOT_SERVICES *services)
{
    EFI_GUID console_output = EFI_CONSOLE_OUT_DEVICE_GUID;
    EFI_GUID protocol = EFI_GRAPHICS_OUTPUT_PROTOCOL_GUID;
    EFI_HANDLE *handles;
    UINTN count;
    if (EFI_ERROR(services->LocateHandleBuffer(ByProtocol, &protocol, NULL, &count, &handles)))
        return;
    for (UINTN i = count; i--;)
        offer_screen_of(boot, handles[i], services);
    /* With two adapters, the one that firmware prints on is the one that is watched. */
    for (UINTN i = count; i--;) {
        void *mark;
        if (!EFI_ERROR(services->HandleProtocol(handles[i], &console_output, &mark)))
            offer_screen_of(boot, handles[i], services);
    }
    services->FreePool(handles);
}

/*
 * UEFI 2.10, section 7.4.6: the call is refused if the map has changed since it was fetched, and from then on only
 * fetching it again is sure to work. So the buffer is allocated once, with room to grow.
 */
EFI_STATUS efi_leave_firmware(struct boot_info *boot, EFI_HANDLE image, EFI_BOOT_SERVICES *services)
{
    enum { ATTEMPTS = 8, ROOM_TO_GROW = 16384 };
    UINTN capacity = 0, key, stride;
    UINT32 version;
    void *map;
    services->GetMemoryMap(&capacity, NULL, &key, &stride, &version);
    capacity += ROOM_TO_GROW;
    EFI_STATUS status = services->AllocatePool(EfiLoaderData, capacity, &map);
    if (EFI_ERROR(status))
        return status;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        UINTN size = capacity;
        status = services->GetMemoryMap(&size, map, &key, &stride, &version);
        if (EFI_ERROR(status))
            break;
        status = services->ExitBootServices(image, key);
        if (!EFI_ERROR(status)) {
            boot_add_efi_memory(boot, map, size, stride);
            break;
        }
    }
    return status;
}
