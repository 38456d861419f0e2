/* The EFI application against firmware that does what OVMF never does. */
#include "boot/efi_services.h"

#include "lib/bits.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>
#include <glib.h>

enum { STRIDE = 48, ADAPTERS = 3 };

static struct boot_info boot;
static struct firmware {
    unsigned refusals_left, refusals;
    UINTN map_key; /* also the number of descriptors, less one */
    void *pool;
    EFI_LOADED_IMAGE image;
    const char *file_path, *file_text;
    EFI_GRAPHICS_OUTPUT_PROTOCOL adapters[ADAPTERS];
    EFI_HANDLE console;
} firmware;

static EFI_STATUS EFIAPI get_memory_map(UINTN *size, EFI_MEMORY_DESCRIPTOR *map, UINTN *key, UINTN *stride,
                                        UINT32 *version)
{
    UINTN room = *size;
    *size = (firmware.map_key + 1) * STRIDE;
    if (room < *size)
        return EFI_BUFFER_TOO_SMALL;
    for (UINTN i = 0; i <= firmware.map_key; i++)
        *(EFI_MEMORY_DESCRIPTOR *)((char *)map + i * STRIDE) =
            (EFI_MEMORY_DESCRIPTOR){.Type = i ? EfiBootServicesData : EfiConventionalMemory,
                                    .PhysicalStart = (4 + i) * GIB,
                                    .NumberOfPages = GIB / EFI_PAGE_SIZE,
                                    .Attribute = EFI_MEMORY_WB};
    *key = firmware.map_key;
    *stride = STRIDE;
    *version = 1;
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI allocate_pool(G_GNUC_UNUSED EFI_MEMORY_TYPE type, UINTN size, void **buffer)
{
    assert_int_equal(firmware.refusals, 0);
    firmware.map_key++;
    *buffer = firmware.pool = g_malloc(size);
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI free_pool(G_GNUC_UNUSED void *buffer)
{
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI exit_boot_services(G_GNUC_UNUSED EFI_HANDLE image, UINTN key)
{
    if (firmware.refusals_left) {
        firmware.refusals_left--;
        firmware.map_key++;
    }
    firmware.refusals += key != firmware.map_key;
    return key == firmware.map_key ? EFI_SUCCESS : EFI_INVALID_PARAMETER;
}

static EFI_STATUS EFIAPI read_file(G_GNUC_UNUSED EFI_FILE *file, UINTN *size, void *buffer)
{
    *size = smaller(*size, strlen(firmware.file_text));
    memcpy(buffer, firmware.file_text, *size);
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI close_file(G_GNUC_UNUSED EFI_FILE *file)
{
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI open_file(EFI_FILE *root, EFI_FILE **file, CHAR16 *path, UINT64 mode,
                                   G_GNUC_UNUSED UINT64 attributes)
{
    assert_int_equal(mode, EFI_FILE_MODE_READ);
    g_autofree char *wanted = g_utf16_to_utf8(path, -1, NULL, NULL, NULL);
    *file = root;
    return g_strcmp0(wanted, firmware.file_path) == 0 ? EFI_SUCCESS : EFI_NOT_FOUND;
}

static EFI_STATUS EFIAPI open_volume(G_GNUC_UNUSED EFI_SIMPLE_FILE_SYSTEM_PROTOCOL *volume, EFI_FILE **root)
{
    static EFI_FILE file = {.Open = open_file, .Read = read_file, .Close = close_file};
    *root = &file;
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI handle_protocol(EFI_HANDLE handle, EFI_GUID *protocol, void **interface)
{
    static EFI_SIMPLE_FILE_SYSTEM_PROTOCOL volume = {.OpenVolume = open_volume};
    static const EFI_GUID file_system = EFI_SIMPLE_FILE_SYSTEM_PROTOCOL_GUID, console = EFI_CONSOLE_OUT_DEVICE_GUID;
    *interface = protocol->Data1 == file_system.Data1 ? &volume : handle;
    return protocol->Data1 != console.Data1 || handle == firmware.console ? EFI_SUCCESS : EFI_UNSUPPORTED;
}

static EFI_STATUS EFIAPI locate_handles(G_GNUC_UNUSED EFI_LOCATE_SEARCH_TYPE type, G_GNUC_UNUSED EFI_GUID *protocol,
                                        G_GNUC_UNUSED void *key, UINTN *count, EFI_HANDLE **found)
{
    static EFI_HANDLE handles[ADAPTERS] = {&firmware.adapters[0], &firmware.adapters[1], &firmware.adapters[2]};
    *count = ADAPTERS;
    *found = handles;
    return EFI_SUCCESS;
}

static EFI_BOOT_SERVICES services = {.GetMemoryMap = get_memory_map,
                                     .AllocatePool = allocate_pool,
                                     .FreePool = free_pool,
                                     .ExitBootServices = exit_boot_services,
                                     .HandleProtocol = handle_protocol,
                                     .LocateHandleBuffer = locate_handles};

static int power_on(G_GNUC_UNUSED void **state)
{
    g_free(firmware.pool);
    memset(&firmware, 0, sizeof firmware);
    memset(&boot, 0, sizeof boot);
    return 0;
}

static void a_map_that_changes_is_fetched_again(G_GNUC_UNUSED void **state)
{
    firmware.refusals_left = 3;
    assert_int_equal(efi_leave_firmware(&boot, NULL, &services), EFI_SUCCESS);
    assert_int_equal(firmware.refusals, 3);
    assert_int_equal(boot_memory_at(&boot, 4 * GIB).kind, BOOT_MEMORY_FREE);
    struct boot_memory last = boot_memory_at(&boot, 5 * GIB);
    assert_true(last.kind == BOOT_MEMORY_BOOT_SERVICES && last.end == 9 * GIB);
}

static void endless_refusal_is_an_error(G_GNUC_UNUSED void **state)
{
    firmware.refusals_left = UINT_MAX;
    assert_int_equal(efi_leave_firmware(&boot, NULL, &services), EFI_INVALID_PARAMETER);
    assert_int_equal(boot.memory_count, 0);
}

static const char *options_from(const void *load_options, size_t size)
{
    g_autofree void *copy = g_memdup2(load_options, size);
    firmware.image.LoadOptions = copy;
    firmware.image.LoadOptionsSize = (UINT32)size;
    boot.command_line[0] = '\0';
    efi_read_options(&boot, &firmware.image, &services);
    return boot.command_line;
}

#define OPTIONS_FROM(literal) options_from(literal, sizeof(literal) - sizeof((literal)[0]))

static void load_options_are_told_from_the_firmwares_own_data(G_GNUC_UNUSED void **state)
{
    assert_string_equal(OPTIONS_FROM(u"\ufeffbootx64.efi a=b c=d\0junk"), "a=b c=d");
    assert_string_equal(OPTIONS_FROM(u"pebscheck.efi mistake"), "mistake");
    assert_string_equal(OPTIONS_FROM("a=b c=d\n"), "a=b c=d");
    assert_string_equal(OPTIONS_FROM(u"Generic USB Device"), "");
    assert_string_equal(OPTIONS_FROM("AMBO\x01\x04=\x7f\xff x"), "");
    assert_string_equal(OPTIONS_FROM("R"), "");
    assert_string_equal(options_from(NULL, 0), "");
}

static void the_file_beside_the_image_serves_without_load_options(G_GNUC_UNUSED void **state)
{
    /* Two file nodes and the end: \lab, then p.efi. */
    static CHAR16 path[] = u"\x0404\x000e\\lab\0\x0404\x0010p.efi\0\xff7f\x0004";
    firmware.image.FilePath = (EFI_DEVICE_PATH *)path;
    firmware.file_path = "\\lab\\pebscheck.txt";
    firmware.file_text = "\xef\xbb\xbfx=1\r\ny=2\r\n";
    assert_string_equal(OPTIONS_FROM(u"p.efi"), "x=1 y=2");
    assert_string_equal(OPTIONS_FROM(u"p.efi a=b"), "a=b");
    assert_null(boot.problem);
    g_autofree char *endless = g_strnfill(100000, ' ');
    firmware.file_text = endless;
    options_from(NULL, 0);
    assert_non_null(boot.problem);
}

static void the_screen_is_the_consoles_if_that_has_a_framebuffer(G_GNUC_UNUSED void **state)
{
    EFI_GRAPHICS_OUTPUT_MODE_INFORMATION formats[ADAPTERS];
    EFI_GRAPHICS_OUTPUT_PROTOCOL_MODE modes[ADAPTERS];
    for (unsigned i = 0; i < ADAPTERS; i++) {
        formats[i] = (EFI_GRAPHICS_OUTPUT_MODE_INFORMATION){
            .HorizontalResolution = 1366, .VerticalResolution = 768, .PixelsPerScanLine = 1376};
        modes[i] = (EFI_GRAPHICS_OUTPUT_PROTOCOL_MODE){.Info = &formats[i], .FrameBufferBase = (256 + i) * GIB};
        firmware.adapters[i].Mode = &modes[i];
    }
    formats[0].PixelFormat = PixelBltOnly;
    firmware.console = &firmware.adapters[0];
    efi_find_screen(&boot, &services);
    assert_true(boot.screen.address == 257 * GIB && boot.screen.pitch == 4 * 1376);
    firmware.console = &firmware.adapters[2];
    efi_find_screen(&boot, &services);
    assert_int_equal(boot.screen.address, 258 * GIB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_map_that_changes_is_fetched_again, power_on),
        cmocka_unit_test_setup(endless_refusal_is_an_error, power_on),
        cmocka_unit_test_setup(load_options_are_told_from_the_firmwares_own_data, power_on),
        cmocka_unit_test_setup(the_file_beside_the_image_serves_without_load_options, power_on),
        cmocka_unit_test_setup(the_screen_is_the_consoles_if_that_has_a_framebuffer, power_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
