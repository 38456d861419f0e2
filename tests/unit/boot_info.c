/* What loaders hand over, and the `console=` option. */
#include "lib/random.h"
#include "tests/unit/support/firmware_memory.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static struct boot_info boot;

#define WORD(text)                                                                                                     \
    ((uint32_t)(text)[0] | (uint32_t)(text)[1] << 8 | (uint32_t)(text)[2] << 16 | (uint32_t)(text)[3] << 24)

/* clang-format off */
static const uint32_t multiboot1[] = {
    [0] = 0x44, [4] = 100, [11] = 48, [12] = 52,         /* flags, command line, the map's size and address */
    20, 0x100000, 0, 0x700000, 0, 1,
    20, 0, 1, 0, 1, 7,
    WORD("/k.b"), WORD(" a=b"), 0,
};
static const uint32_t multiboot2[] = {
    168, 0,
    1, 12, WORD("a=b"), 0,                               /* command line */
    8, 38, 0xfd000000, 0, 4096, 1024, 768, 0x120, 0x08080810, 0x0800, /* framebuffer */
    6, 40, 24, 0, 0x100000, 0, 0x1000000, 0, 1, 0,       /* the BIOS's kind of map, which UEFI's overrides */
    17, 56, 40, 1, 7, 0, 0x100000, 0, 0, 0, 0x700, 0, 0xf, 0,
    0, 8,
};
/* clang-format on */

static void load(uint32_t magic, const void *bytes, size_t size)
{
    memset(&boot, 0, sizeof boot);
    firmware_use(bytes, size);
    multiboot_read(&boot, magic, 0, firmware_read);
    assert_sound_boot_info(&boot);
}

static void assert_the_usual_hand_over(void)
{
    assert_null(boot.problem);
    assert_string_equal(boot.command_line, "a=b");
    assert_true(boot_memory_at(&boot, MIB).kind == BOOT_MEMORY_FREE && boot_memory_at(&boot, MIB).end == 8 * MIB);
}

static void both_versions_are_read(G_GNUC_UNUSED void **state)
{
    load(MULTIBOOT1_MAGIC, multiboot1, sizeof multiboot1);
    assert_the_usual_hand_over();
    assert_int_equal(boot_memory_at(&boot, 4 * GIB).kind, BOOT_MEMORY_PERSISTENT);
    load(MULTIBOOT2_MAGIC, multiboot2, sizeof multiboot2);
    assert_the_usual_hand_over();
    assert_true(boot.screen.kind == BOOT_SCREEN_PIXELS && boot.screen.width == 1024 && boot.screen.pitch == 4096);
    assert_true(boot.screen.channel_masks[0] == 0xff0000 && boot.screen.channel_masks[2] == 0xff);
    load(0, multiboot2, sizeof multiboot2);
    assert_non_null(boot.problem);
}

static void information_cut_short_is_refused(G_GNUC_UNUSED void **state)
{
    for (size_t size = 0; size <= sizeof multiboot1 - 4; size++) {
        load(MULTIBOOT1_MAGIC, multiboot1, size);
        assert_non_null(boot.problem);
    }
    for (uint32_t size = 0; size < sizeof multiboot2; size++) {
        uint32_t copy[COUNT_OF(multiboot2)];
        memcpy(copy, multiboot2, sizeof copy);
        load(MULTIBOOT2_MAGIC, copy, size);
        assert_non_null(boot.problem);
        copy[0] = size;
        load(MULTIBOOT2_MAGIC, copy, size);
        assert_non_null(boot.problem);
    }
}

static void damaged_information_is_survived(G_GNUC_UNUSED void **state)
{
    for (uint64_t round = 0, seed = 2; round < 10000; round++) {
        size_t size = round % 2 ? sizeof multiboot1 : sizeof multiboot2;
        g_autofree uint8_t *copy = g_memdup2(round % 2 ? multiboot1 : multiboot2, size);
        for (uint64_t changes = 1 + random_next(&seed) % 4; changes; changes--) {
            uint64_t value = random_next(&seed);
            copy[random_next(&seed) % size] = (uint8_t)(value >> value % 64);
        }
        load(round % 2 ? MULTIBOOT1_MAGIC : MULTIBOOT2_MAGIC, copy, size);
        struct platform platform = {0};
        platform_discover(&platform, &boot, firmware_read, firmware_allocate);
        assert_sound_platform(&platform, &boot);
    }
}

static void where_entries_overlap_the_more_guarded_wins(G_GNUC_UNUSED void **state)
{
    enum { SPACE = 64 };
    for (uint64_t round = 0, seed = 3; round < 1000; round++) {
        enum boot_memory_kind expected[2 * SPACE] = {0};
        memset(&boot, 0, sizeof boot);
        for (int entry = 0; entry < 6; entry++) {
            uint64_t base = random_next(&seed) % SPACE, size = random_next(&seed) % SPACE;
            enum boot_memory_kind kind = 1 + (unsigned)(random_next(&seed) % BOOT_MEMORY_RESERVED);
            boot_add_memory(&boot, base, size, kind);
            for (uint64_t address = base; address < base + size; address++)
                expected[address] = MAX(expected[address], kind);
        }
        for (uint64_t address = 0; address < COUNT_OF(expected);)
            for (struct boot_memory found = boot_memory_at(&boot, address);
                 address < smaller(found.end, COUNT_OF(expected)); address++)
                assert_int_equal(found.kind, expected[address]);
    }
}

static void limits_are_named(G_GNUC_UNUSED void **state)
{
    memset(&boot, 0, sizeof boot);
    for (uint64_t i = 0; i <= BOOT_MEMORY_LIMIT; i++) {
        assert_null(boot.problem);
        boot_add_memory(&boot, i * MIB, KIB, BOOT_MEMORY_FREE);
    }
    assert_non_null(strstr(boot.problem, "memory map"));
    g_autofree char *line = g_strnfill(BOOT_COMMAND_LINE_LIMIT + 1, 'x');
    boot.problem = NULL;
    boot_set_command_line(&boot, line, BOOT_COMMAND_LINE_LIMIT, 1);
    assert_null(boot.problem);
    boot_set_command_line(&boot, line, BOOT_COMMAND_LINE_LIMIT + 1, 1);
    assert_non_null(strstr(boot.problem, "command line"));
}

static void each_loaders_way_with_the_command_line_is_undone(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"a=b c=d", "a=b c=d"},
        {"pebscheck.bin  \"a=b\"\t'c=d'\r\n", "a=b c=d"},
        {"/my lab/pebscheck.bin a=/b", "a=/b"},
        {"http://boot.example/image?name=pebscheck a=b", "a=b"},
        {"FS0:\\pebscheck.efi", ""},
        {"pebscheck.bin mistake a=b", "mistake a=b"},
        {"\xef\xbb\xbfx=\xe9", "x=?"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        boot_set_command_line(&boot, cases[i][0], strlen(cases[i][0]), 1);
        boot_drop_image_name(&boot);
        assert_string_equal(boot.command_line, cases[i][1]);
    }
}

static void consoles_are_spelled_as_in_linux(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *text;
        uint64_t address;
        enum serial_space space;
        uint8_t register_size;
        uint16_t divisor;
    } good[] = {
        {"ttyS0", 0x3f8, SERIAL_IO, 1, 1},
        {"ttyS1,9600n8", 0x2f8, SERIAL_IO, 1, 12},
        {"uart,io,0x2f8", 0x2f8, SERIAL_IO, 1, 0},
        {"uart8250,mmio32,0x4017000000,115200,48000000", 0x4017000000, SERIAL_MMIO, 4, 26},
    };
    static const char *const bad[] = {"",           "tty0",      "ttyS4",          "ttyS0,fast",
                                      "ttyS0,0",    "uart,io,0", "ttyS0,9600e7",   "ttyS0,230400",
                                      "uart,pci,1", "uart,io",   "uart,io,0xfffc", "uart,mmio32,0xfe032002"};
    struct serial_port port;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_null(serial_port_parse(span_of(good[i].text), &port));
        assert_true(port.space == good[i].space && port.address == good[i].address);
        assert_true(port.register_size == good[i].register_size && serial_port_divisor(&port) == good[i].divisor);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_non_null(serial_port_parse(span_of(bad[i]), &port));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_versions_are_read),
        cmocka_unit_test(information_cut_short_is_refused),
        cmocka_unit_test(damaged_information_is_survived),
        cmocka_unit_test(where_entries_overlap_the_more_guarded_wins),
        cmocka_unit_test(limits_are_named),
        cmocka_unit_test(each_loaders_way_with_the_command_line_is_undone),
        cmocka_unit_test(consoles_are_spelled_as_in_linux),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
