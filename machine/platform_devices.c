/* The few devices that the kernel touches, from the SPCR, FADT, MCFG, MADT and HPET tables. */
#include "machine/platform_parts.h"

#include "lib/bits.h"

/* The Generic Address Structure: ACPI 6.5, section 5.2.3.2. */
enum { ADDRESS_SPACE = 0, ADDRESS_BIT_WIDTH = 1, ADDRESS_ACCESS_SIZE = 3, ADDRESS_VALUE = 4 };
enum { SPACE_MEMORY = 0, SPACE_IO = 1 };

static struct platform_register generic_address(const uint8_t *table, size_t offset)
{
    uint64_t space = acpi_field(table, offset + ADDRESS_SPACE, 1), value = acpi_field(table, offset + ADDRESS_VALUE, 8);
    if (space == SPACE_MEMORY || (space == SPACE_IO && value <= UINT16_MAX))
        return (struct platform_register){.address = value, .in_memory = space == SPACE_MEMORY};
    return (struct platform_register){0};
}

/* Microsoft's "Serial Port Console Redirection Table", revision 4. */
static struct serial_port spcr_port(const uint8_t *spcr)
{
    enum { INTERFACE = 36, BASE = 40, BAUD_CODE = 58, CLOCK = 76, PRECISE_BAUD = 80 };
    enum { INTERFACE_16550 = 0, INTERFACE_16450 = 1, INTERFACE_16550_GENERIC = 0x12 };
    static const uint32_t rates[] = {[3] = 9600, [4] = 19200, [6] = 57600, [7] = 115200};

    struct platform_register base = generic_address(spcr, BASE);
    if (!base.address || (spcr[INTERFACE] != INTERFACE_16550 && spcr[INTERFACE] != INTERFACE_16450 &&
                          spcr[INTERFACE] != INTERFACE_16550_GENERIC))
        return (struct serial_port){0};
    struct serial_port port = {.space = base.in_memory ? SERIAL_MMIO : SERIAL_IO,
                               .address = base.address,
                               .register_size = 1,
                               .baud = spcr[BAUD_CODE] < COUNT_OF(rates) ? rates[spcr[BAUD_CODE]] : 0,
                               .clock_hz = spcr[ACPI_REVISION] >= 3 ? (uint32_t)acpi_field(spcr, CLOCK, 4) : 0};
    if (spcr[ACPI_REVISION] >= 4 && acpi_field(spcr, PRECISE_BAUD, 4))
        port.baud = (uint32_t)acpi_field(spcr, PRECISE_BAUD, 4);
    if (base.in_memory) {
        unsigned access = spcr[BASE + ADDRESS_ACCESS_SIZE]; /* 1, 2, 3: 8, 16, 32 bits; 0: not stated */
        unsigned width = access >= 1 && access <= 3 ? 4U << access : spcr[BASE + ADDRESS_BIT_WIDTH];
        port.register_size = width == 32 || width == 16 ? (uint8_t)(width / 8) : 1;
        if (!port.clock_hz)
            port.baud = 0; /* firmware has set the rate, from a clock that we could only guess */
    }
    return serial_port_is_sound(&port) ? port : (struct serial_port){0};
}

/* ACPI 6.5, section 5.2.9. */
static void read_fadt(struct platform *platform, const uint8_t *fadt)
{
    enum { PM_TIMER = 76, BOOT_FLAGS = 109, FLAGS = 112, RESET = 116, RESET_VALUE = 128, WIDE_PM_TIMER = 208 };
    enum { VGA_NOT_PRESENT = 1 << 2, RESET_SUPPORTED = 1 << 10, HARDWARE_REDUCED = 1 << 20 };
    uint64_t flags = acpi_field(fadt, FLAGS, 4);
    if (!(flags & HARDWARE_REDUCED)) {
        platform->pm_timer = generic_address(fadt, WIDE_PM_TIMER);
        if (!platform->pm_timer.address)
            platform->pm_timer = (struct platform_register){.address = acpi_field(fadt, PM_TIMER, 2)};
    }
    if (flags & RESET_SUPPORTED) {
        platform->reset = generic_address(fadt, RESET);
        platform->reset_value = (uint8_t)acpi_field(fadt, RESET_VALUE, 1);
    }
    platform->lacks_vga = acpi_field(fadt, BOOT_FLAGS, 2) & VGA_NOT_PRESENT;
}

/* The vendor ID of 00:00.0 (PCI Firmware Specification 3.2, section 4.1.2). */
static uint64_t host_bridge_id(const uint8_t *mcfg)
{
    enum { FIRST_ENTRY = 44, ENTRY_SIZE = 16, SEGMENT = 8, FIRST_BUS = 10 };
    for (size_t entry = FIRST_ENTRY; mcfg && entry + ENTRY_SIZE <= acpi_length(mcfg); entry += ENTRY_SIZE)
        if (acpi_field(mcfg, entry + SEGMENT, 2) == 0 && mcfg[entry + FIRST_BUS] == 0)
            return acpi_field(mcfg, entry, 8);
    return 0;
}

static uint64_t io_apic_index(const uint8_t *madt)
{
    for (struct acpi_entry entry = {0}; acpi_next_entry(madt, &entry);)
        if (entry.type == MADT_IO_APIC)
            return read_field(entry.bytes, 4, 4);
    return 0;
}

static uint64_t hpet_capabilities(const uint8_t *hpet)
{
    enum { BASE = 40 };
    struct platform_register base = generic_address(hpet, BASE);
    return base.in_memory ? base.address : 0;
}

static void choose_safe_register(struct platform *platform, const struct boot_info *boot)
{
    /* The HPET comes last: firmware may list one that it has switched off, which leaves a hole in the address map. */
    const struct {
        const char *name;
        uint64_t address;
    } candidates[] = {
        {"host-bridge-id", host_bridge_id(platform->tables[ACPI_MCFG])},
        {"io-apic-index", io_apic_index(platform->tables[ACPI_MADT])},
        {"hpet-capabilities", hpet_capabilities(platform->tables[ACPI_HPET])},
    };
    for (size_t i = 0; i < COUNT_OF(candidates) && !platform->safe_register; i++) {
        uint64_t address = candidates[i].address;
        if (address && address % 4 == 0 && !(boot && boot_memory_is_ram(boot, address))) {
            platform->safe_register = address;
            platform->safe_register_name = candidates[i].name;
        }
    }
}

void platform_describe_devices(struct platform *platform, const struct boot_info *boot)
{
    platform->console = spcr_port(platform->tables[ACPI_SPCR]);
    read_fadt(platform, platform->tables[ACPI_FADT]);
    choose_safe_register(platform, boot);
}
