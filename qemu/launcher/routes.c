#include "qemu/launcher/routes.h"

#include "qemu/launcher/paths.h"

#include <glib/gstdio.h>
#include <string.h>

// Where Debian's ovmf and ipxe packages put them.
#define UEFI_FIRMWARE "/usr/share/ovmf/OVMF.fd"
#define IPXE_BIOS     "/usr/lib/ipxe/ipxe.lkrn"
#define IPXE_UEFI     "/usr/lib/ipxe/ipxe.efi"

static char *chosen_route;

static gboolean need_file(const char *path, const char *package, GError **error)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) || refuse(error, "%s is missing: install %s", path, package);
}

static gboolean read_product(const char *name, char **bytes, size_t *size, GError **error)
{
    g_autofree char *path = paths_find(name, error);
    return path && g_file_get_contents(path, bytes, size, error);
}

// Media are folders in the temporary one, so that the guest sees no other file of ours. The caller frees the result.
static char *new_medium(struct command *command, const char *innermost_folder, GError **error)
{
    g_autofree char *folder = command_temporary_path(command, innermost_folder, error);
    if (!folder)
        return NULL;
    g_mkdir_with_parents(folder, 0700);
    return command_temporary_path(command, "medium", error);
}

static gboolean put_text(struct command *command, const char *name, const char *text, GError **error)
{
    g_autofree char *path = command_temporary_file(command, name, text, strlen(text), error);
    return path != NULL;
}

static gboolean put_product(struct command *command, const char *name, const char *product, GError **error)
{
    g_autofree char *bytes = NULL;
    size_t size;
    if (!read_product(product, &bytes, &size, error))
        return FALSE;
    g_autofree char *path = command_temporary_file(command, name, bytes, size, error);
    return path != NULL;
}

static void plug_in_stick(struct command *command, const char *protocol, const char *path)
{
    g_autofree char *escaped = command_escape(path);
    command_add_option(command, "-drive", "id=stick,if=none,format=raw,readonly=on,file=%s%s", protocol, escaped);
    command_add(command, "-device", "qemu-xhci", "-device", "usb-storage,drive=stick,bootindex=0", NULL);
}

static gboolean boot_direct(struct command *command, const char *kernel_options, GError **error)
{
    g_autofree char *image = paths_find("pebscheck.bin", error);
    if (!image)
        return FALSE;
    command_add_kernel(command, image, kernel_options);
    return TRUE;
}

// The ISO's options.cfg ends in blank lines (boot/build.mk). In a copy, they take what one would type at the menu.
static gboolean boot_usb(struct command *command, const char *kernel_options, GError **error)
{
    static const char before_room[] = "# Room for later settings.\n";
    g_autofree char *iso = NULL;
    size_t size;
    if (!read_product("pebscheck.iso", &iso, &size, error))
        return FALSE;
    g_autofree char *quoted = g_shell_quote(kernel_options);
    g_autofree char *settings = g_strconcat("set timeout=0\n", *kernel_options ? "set options=" : NULL, quoted, NULL);
    char *found = memmem(iso, size, before_room, strlen(before_room));
    if (!found || strspn(found + strlen(before_room), "\n") <= strlen(settings))
        return refuse(error, "pebscheck.iso has no room for these kernel options");
    memcpy(found + strlen(before_room), settings, strlen(settings)); // NOLINT(bugprone-not-null-terminated-result)

    g_autofree char *stick = command_temporary_file(command, "stick.iso", iso, size, error);
    if (stick)
        plug_in_stick(command, "", stick);
    return stick != NULL;
}

static gboolean boot_fat_stick(struct command *command, const char *kernel_options, GError **error)
{
    g_autofree char *stick = new_medium(command, "medium/EFI/BOOT", error);
    if (!stick || !put_product(command, "medium/EFI/BOOT/BOOTX64.EFI", "pebscheck.efi", error) ||
        !put_text(command, "medium/EFI/BOOT/pebscheck.txt", kernel_options, error))
        return FALSE;
    plug_in_stick(command, "fat:", stick);
    return TRUE;
}

// DHCP and TFTP are QEMU's own, and restrict=on lets no packet out. iPXE waits long unless IPv6 answers too.
static gboolean boot_ipxe(struct command *command, const char *ipxe, const char *kernel_options, GError **error)
{
    g_autofree char *script =
        g_strdup_printf("#!ipxe\nset pebscheck-options %s\nchain pebscheck.ipxe\n", kernel_options);
    g_autofree char *server = new_medium(command, "medium", error);
    if (!server || !need_file(ipxe, "ipxe", error) || !put_text(command, "medium/boot.ipxe", script, error) ||
        !put_product(command, "medium/pebscheck.ipxe", "pebscheck.ipxe", error) ||
        !put_product(command, "medium/pebscheck.bin", "pebscheck.bin", error) ||
        !put_product(command, "medium/pebscheck.efi", "pebscheck.efi", error))
        return FALSE;
    g_autofree char *escaped = command_escape(server);
    command_add_option(command, "-netdev", "user,id=lab,restrict=on,tftp=%s,bootfile=boot.ipxe", escaped);
    command_add(command, "-device", "e1000,netdev=lab,romfile=", "-kernel", ipxe, NULL);
    return TRUE;
}

// A first script spares iPXE's prompt and its waits for other servers, which it spends spinning. It also spins on
// the RTC to gather entropy, which takes a minute in instruction-counted time.
static gboolean boot_ipxe_bios(struct command *command, const char *kernel_options, GError **error)
{
    static const char first[] = "#!ipxe\nset 175.176:int8 1\nifconf -c dhcp\nchain ${filename}\n"; // no ProxyDHCP
    g_autofree char *path = command_temporary_file(command, "first.ipxe", first, strlen(first), error);
    if (path)
        command_add(command, "-initrd", path, "-rtc", "clock=host", NULL);
    return path && boot_ipxe(command, IPXE_BIOS, kernel_options, error);
}

static gboolean boot_ipxe_uefi(struct command *command, const char *kernel_options, GError **error)
{
    return boot_ipxe(command, IPXE_UEFI, kernel_options, error);
}

static const struct route {
    const char *name;
    gboolean uefi;
    gboolean (*add_arguments)(struct command *command, const char *kernel_options, GError **error);
} routes[] = {
    {"direct", FALSE, boot_direct}, {"usb-bios", FALSE, boot_usb},        {"usb-uefi", TRUE, boot_usb},
    {"efi", TRUE, boot_fat_stick},  {"ipxe-bios", FALSE, boot_ipxe_bios}, {"ipxe-uefi", TRUE, boot_ipxe_uefi},
};

GOptionGroup *routes_options(void)
{
    static const GOptionEntry entries[] = {
        {"boot", 0, 0, G_OPTION_ARG_STRING, &chosen_route,
         "direct (default), usb-bios, usb-uefi, efi, ipxe-bios or ipxe-uefi", "ROUTE"},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group = g_option_group_new("boot", "Boot options:", "Show boot options", NULL, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

gboolean routes_add_arguments(struct command *command, const char *kernel_options, GError **error)
{
    for (const struct route *route = routes; route < routes + G_N_ELEMENTS(routes); route++) {
        if (chosen_route && !g_str_equal(chosen_route, route->name))
            continue;
        if (route->uefi && !need_file(UEFI_FIRMWARE, "ovmf", error))
            return FALSE;
        if (route->uefi)
            command_add(command, "-bios", UEFI_FIRMWARE, NULL);
        return route->add_arguments(command, kernel_options, error);
    }
    return refuse(error, "there is no boot route called '%s'; see --help", chosen_route);
}
