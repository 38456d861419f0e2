/* ACPI and SMBIOS, found through a UEFI system table in a small made-up memory. The offsets are the specifications'. */
#include "lib/random.h"
#include "tests/unit/support/firmware_memory.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { SYSTEM_TABLE = 0x100, CONFIGURATION = 0x180, RSDP = 0x200, ENTRY_POINT = 0x240, SMBIOS = 0x280, XSDT = 0x380 };
enum { FIRST_TABLE = 0x400, MEMORY_SIZE = 256 * 1024, MANY_CPUS = 4096 };

static uint8_t memory[MEMORY_SIZE];
static size_t table_at[ACPI_TABLES], used;
static struct boot_info boot;
static struct platform platform;

static void put(size_t address, uint64_t value, size_t size)
{
    memcpy(memory + address, &value, size);
}

static void put_text(size_t address, const char *text)
{
    while (*text)
        memory[address++] = (uint8_t)*text++;
}

/* Returns where these bytes of the table under construction are. */
static size_t extend(size_t size)
{
    used += size;
    return used - size;
}

static size_t begin_table(enum acpi_table which, const char *signature, uint8_t revision, size_t size)
{
    put_text(table_at[which] = used, signature);
    memory[used + 8] = revision;
    return extend(size);
}

static void end_table(enum acpi_table which)
{
    put(table_at[which] + 4, used - table_at[which], 4);
    firmware_seal(memory + table_at[which], used - table_at[which], ACPI_CHECKSUM);
    put(XSDT + ACPI_HEADER_SIZE + 8 * (size_t)which, table_at[which], 8);
}

static size_t add_entry(uint8_t type, uint8_t length)
{
    put(used, type | (uint64_t)length << 8, 2);
    return extend(length);
}

/* CPU i has the x2APIC ID 300 * i and lies on node i % 2. The first is listed twice; one more is disabled. */
static void add_cpu_tables(uint32_t count)
{
    begin_table(ACPI_MADT, "APIC", 5, 44);
    put(add_entry(0, 8) + 4, 1, 4);
    put(add_entry(0, 8) + 3, 7, 1);
    for (uint64_t i = 0; i < count; i++)
        put(add_entry(9, 16) + 4, 300 * i | BIT(32), 8);
    put(add_entry(1, 12) + 4, 0xfec00000, 4);
    end_table(ACPI_MADT);

    begin_table(ACPI_SRAT, "SRAT", 3, 48);
    for (uint64_t i = 0; i < count; i++) {
        size_t entry = add_entry(2, 24);
        put(entry + 4, i % 2, 4);
        put(entry + 8, 300 * i | BIT(32), 8);
    }
    for (uint64_t node = 0; node < 3; node++) {
        size_t entry = add_entry(1, 40);
        put(entry + 2, node, 4);
        put(entry + 8, node * 4 * GIB, 8);
        put(entry + 16, 4 * GIB, 8);
        put(entry + 28, 1, 4);
    }
    size_t room_for_plugging = add_entry(1, 40);
    put(room_for_plugging + 8, 8 * GIB, 8);
    put(room_for_plugging + 16, 64 * GIB, 8);
    put(room_for_plugging + 28, 3, 4);
    end_table(ACPI_SRAT);

    put(begin_table(ACPI_SLIT, "SLIT", 1, 44) + 36, 2, 8);
    put(extend(4), 0x0a16150a, 4);
    end_table(ACPI_SLIT);
}

static void add_other_tables(void)
{
    begin_table(ACPI_MRRM, "MRRM", 1, 64);
    size_t at = extend(32);
    put(at + 2, 32, 2);
    put(at + 8, 6 * GIB, 8);
    put(at + 16, 2 * GIB, 8);
    put(at + 24, 0x05010003, 4); /* both valid: local 1, remote 5 */
    end_table(ACPI_MRRM);

    put(begin_table(ACPI_MCFG, "MCFG", 1, 60) + 44, 0xe0000000, 8);
    end_table(ACPI_MCFG);
    put(begin_table(ACPI_HPET, "HPET", 1, 56) + 44, 0xfed00000, 8);
    end_table(ACPI_HPET);

    at = begin_table(ACPI_SPCR, "SPCR", 2, 80);
    put(at + 40, 0x03002000, 4); /* in memory, 32 bits wide */
    put(at + 44, 0xfe032000, 8);
    put(at + 58, 7, 1);
    end_table(ACPI_SPCR);

    at = begin_table(ACPI_FADT, "FACP", 6, 276);
    put(at + 76, 0x1808, 4);
    put(at + 112, BIT(10), 4);
    put(at + 116, 1, 1);
    put(at + 120, 0xcf9, 8);
    put(at + 128, 6, 1);
    end_table(ACPI_FADT);
}

static void add_roots(void)
{
    static const char structures[] = "\0\x09\0\0\1\2\0\0\3Firm\0"
                                     "2.1  \0"
                                     "01/02/2026\0\0"
                                     "\1\x08\0\0\1\2\0\3 Maker \0Big\n\xffIron\0SERIAL123\0";
    memcpy(memory + SMBIOS, structures, sizeof structures);
    put_text(ENTRY_POINT, "_SM3_");
    put(ENTRY_POINT + 6, 24, 1);
    put(ENTRY_POINT + 12, sizeof structures, 4);
    put(ENTRY_POINT + 16, SMBIOS, 8);
    firmware_seal(memory + ENTRY_POINT, 24, 5);

    put_text(XSDT, "XSDT");
    put(XSDT + 4, ACPI_HEADER_SIZE + 8 * ACPI_TABLES, 4);
    firmware_seal(memory + XSDT, ACPI_HEADER_SIZE + 8 * ACPI_TABLES, ACPI_CHECKSUM);
    put_text(RSDP, "RSD PTR ");
    put(RSDP + 15, 2, 1);
    put(RSDP + 24, XSDT, 8);
    firmware_seal(memory + RSDP, 20, 8);
    firmware_seal(memory + RSDP, 36, 32);

    static const uint64_t configuration[] = {0x4a2c9794f2fd1544, 0x94e320cfbbe52e99, ENTRY_POINT,
                                             0x11d3e4f18868e871, 0x81883cc7800022bc, RSDP};
    memcpy(memory + CONFIGURATION, configuration, sizeof configuration);
    put_text(SYSTEM_TABLE, "IBI SYST");
    put(SYSTEM_TABLE + 104, 2, 8);
    put(SYSTEM_TABLE + 112, CONFIGURATION, 8);
}

static void build(uint32_t cpu_count)
{
    memset(memory, 0, used);
    used = FIRST_TABLE;
    add_cpu_tables(cpu_count);
    add_other_tables();
    add_roots();
    boot = (struct boot_info){.efi_system_table = SYSTEM_TABLE};
    boot_add_memory(&boot, MIB, 2 * GIB - MIB, BOOT_MEMORY_FREE);
    boot_add_memory(&boot, 4 * GIB, 4 * GIB, BOOT_MEMORY_FREE);
    boot_add_memory(&boot, 8 * GIB, GIB, BOOT_MEMORY_SPECIAL);
}

static void discover(size_t readable)
{
    platform = (struct platform){0};
    firmware_use(memory, readable);
    platform_discover(&platform, &boot, firmware_read, firmware_allocate);
    assert_sound_platform(&platform, &boot);
}

static void thousands_of_sparse_cpus_keep_their_order_and_nodes(G_GNUC_UNUSED void **state)
{
    build(MANY_CPUS);
    discover(used);
    assert_string_equal(platform.problems, "");
    assert_true(platform.cpu_count == MANY_CPUS && platform.node_count == 3);
    for (uint32_t i = 0; i < MANY_CPUS; i++)
        assert_true(platform.cpus[i].apic_id == 300 * i && platform.cpus[i].node == i % 2);
    assert_true(platform_distance(&platform, 0, 1) == 21 && platform_distance(&platform, 1, 0) == 22);
    assert_int_equal(platform_distance(&platform, 0, 2), 0);
}

static void memory_is_cut_at_nodes_and_regions(G_GNUC_UNUSED void **state)
{
    build(2);
    discover(used);
    const struct memory_range *range = platform.memory;
    assert_int_equal(platform.memory_count, 4);
    assert_true(range[0].base == MIB && range[0].node == 0 && range[0].local_region == REGION_UNKNOWN);
    assert_true(range[1].base == 4 * GIB && range[1].size == 2 * GIB && range[1].node == 1);
    assert_true(range[2].base == 6 * GIB && range[2].local_region == 1 && range[2].remote_region == 5);
    assert_true(range[3].use == MEMORY_SPECIAL && range[3].node == 2);
}

static void devices_and_names_are_read(G_GNUC_UNUSED void **state)
{
    build(2);
    discover(used);
    assert_true(platform.console.space == SERIAL_MMIO && platform.console.address == 0xfe032000);
    assert_true(platform.console.register_size == 4 && platform.console.baud == 0); /* its clock is unknown */
    assert_true(platform.pm_timer.address == 0x1808 && platform.reset.address == 0xcf9 && platform.reset_value == 6);
    assert_string_equal(platform.product, "Maker Big ?Iron");
    assert_string_equal(platform.firmware, "Firm 2.1 01/02/2026");
}

static void the_safe_register_is_the_best_one_outside_ram(G_GNUC_UNUSED void **state)
{
    static const uint64_t in_order[] = {0xe0000000, 0xfec00000, 0xfed00000, 0};
    build(2);
    for (size_t i = 0; i < COUNT_OF(in_order); i++) {
        discover(used);
        assert_int_equal(platform.safe_register, in_order[i]);
        boot_add_memory(&boot, in_order[i], 4096, BOOT_MEMORY_IN_USE);
    }
}

static void any_changed_byte_costs_its_own_table_alone(G_GNUC_UNUSED void **state)
{
    build(2);
    for (enum acpi_table damaged = 0; damaged < ACPI_TABLES; damaged++) {
        uint8_t *table = memory + table_at[damaged];
        for (size_t offset = ACPI_SIGNATURE_SIZE, length = acpi_length(table); offset < length; offset++) {
            table[offset] ^= 0x80;
            discover(used);
            table[offset] ^= 0x80;
            assert_true(g_str_has_prefix(platform.problems, acpi_signature(damaged)));
            for (enum acpi_table which = 0; which < ACPI_TABLES; which++)
                assert_int_equal(platform.tables[which] == NULL, which == damaged);
        }
    }
}

static void whatever_is_cut_off_is_missed(G_GNUC_UNUSED void **state)
{
    build(2);
    for (size_t readable = 0; readable < used; readable++) {
        discover(readable);
        assert_null(platform.tables[ACPI_FADT]);
        assert_true(platform.cpu_count == (readable >= table_at[ACPI_SRAT] ? 2 : 0));
    }
}

static void damage_under_sound_checksums_is_survived(G_GNUC_UNUSED void **state)
{
    unsigned refusals = 0;
    for (uint64_t round = 0, seed = 1; round < 5000; round++) {
        build(3);
        for (uint64_t changes = 1 + random_next(&seed) % 16; changes; changes--) {
            uint64_t value = random_next(&seed);
            memory[SYSTEM_TABLE + random_next(&seed) % (used - SYSTEM_TABLE)] = (uint8_t)(value >> value % 64);
        }
        for (enum acpi_table which = 0; which < ACPI_TABLES; which++) {
            uint8_t *table = memory + table_at[which];
            firmware_seal(table, smaller(acpi_length(table), used - table_at[which]), ACPI_CHECKSUM);
        }
        discover(used);
        refusals += strstr(platform.problems, "malformed entries") != NULL;
    }
    assert_true(refusals > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thousands_of_sparse_cpus_keep_their_order_and_nodes),
        cmocka_unit_test(memory_is_cut_at_nodes_and_regions),
        cmocka_unit_test(devices_and_names_are_read),
        cmocka_unit_test(the_safe_register_is_the_best_one_outside_ram),
        cmocka_unit_test(any_changed_byte_costs_its_own_table_alone),
        cmocka_unit_test(whatever_is_cut_off_is_missed),
        cmocka_unit_test(damage_under_sound_checksums_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
