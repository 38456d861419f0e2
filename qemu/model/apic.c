// SDM vol. 3A, "Advanced Programmable Interrupt Controller".
#include "qemu/model/apic.h"

#define APIC_PAGE UINT64_C(0xFEE00000)

enum { MSR_APIC_BASE = 0x1B, MSR_XAPIC_STATUS = 0xBD, FIRST_X2APIC_MSR = 0x800, X2APIC_MSRS = 0x40 };
enum { BASE_BOOT_CPU = 1 << 8, BASE_X2APIC = 1 << 10, BASE_ENABLED = 1 << 11 };

// Offsets in the page, over 16.
enum apic_register {
    ID = 0x02,
    END_OF_INTERRUPT = 0x0B,
    LOGICAL_ID = 0x0D,
    DESTINATION_FORMAT = 0x0E,
    COMMAND = 0x30,
    COMMAND_HIGH = 0x31,
    LVT_PERFORMANCE = 0x34,
    SELF_IPI = 0x3F,
};
enum { ID_SHIFT = 24, MASKED = 1 << 16, MESSAGE_BITS = 0x7FF, MESSAGE_ID_SHIFT = 12 };
enum { LOGICAL = 1 << 11, SHORTHAND = 3 << 18, TO_SELF = 1 << 18, CLUSTER_SHIFT = 16 };

static uint32_t read_register(struct cpu *cpu, enum apic_register number)
{
    uint32_t value;
    shim_read(cpu->qemu, APIC_PAGE + number * UINT64_C(16), &value, sizeof value);
    return value;
}

static void write_register(struct cpu *cpu, enum apic_register number, uint32_t value)
{
    shim_write(cpu->qemu, APIC_PAGE + number * UINT64_C(16), &value, sizeof value);
}

void apics_init(void)
{
    uint32_t ids[CPU_LIMIT];
    for (unsigned index = 0; index < spec->cpu_count; index++)
        ids[index] = spec->cpus[index].apic_id;
    if (spec->x2apic)
        shim_publish_apic_ids(ids, spec->cpu_count);
}

// The entry masks itself, and the interrupt goes as a message to this CPU.
void apic_raise_pmi(struct cpu *cpu)
{
    uint32_t entry = read_register(cpu, LVT_PERFORMANCE), message = entry & MESSAGE_BITS;
    if (entry & MASKED)
        return;
    write_register(cpu, LVT_PERFORMANCE, entry | MASKED);
    shim_write(cpu->qemu, APIC_PAGE | cpu->spec->slot << MESSAGE_ID_SHIFT, &message, sizeof message);
}

void apic_check_device_access(uint64_t physical)
{
    if (spec->x2apic && physical / PAGE_BYTES == APIC_PAGE / PAGE_BYTES)
        shim_stop("64-bit code used the xAPIC's page at %#lx, which is dead while x2APIC is on", physical);
}

static uint32_t logical_id(const struct cpu *cpu)
{
    return cpu->spec->apic_id >> 4 << CLUSTER_SHIFT | 1U << (cpu->spec->apic_id & 0xF);
}

static bool is_addressed(const struct cpu *cpu, uint32_t destination, bool logical)
{
    if (destination == UINT32_MAX)
        return true;
    if (!logical)
        return destination == cpu->spec->apic_id;
    return destination >> CLUSTER_SHIFT == logical_id(cpu) >> CLUSTER_SHIFT &&
           (uint16_t)(destination & logical_id(cpu));
}

static void send(struct cpu *cpu, uint64_t command)
{
    uint32_t message = (uint32_t)command & ~(uint32_t)LOGICAL;
    if (command & SHORTHAND) {
        write_register(cpu, COMMAND, message);
        return;
    }
    for (const struct cpu *target = cpus; target < cpus + spec->cpu_count; target++) {
        if (is_addressed(target, (uint32_t)(command >> 32), command & LOGICAL)) {
            write_register(cpu, COMMAND_HIGH, target->spec->slot << ID_SHIFT);
            write_register(cpu, COMMAND, message);
        }
    }
}

static enum msr_result access_x2apic(struct cpu *cpu, struct msr_access *access, enum apic_register number)
{
    if (number == ID || number == LOGICAL_ID)
        return msr_constant(access, number == ID ? cpu->spec->apic_id : logical_id(cpu));
    if (number < ID || number == DESTINATION_FORMAT || number == COMMAND_HIGH ||
        (!access->write && (number == END_OF_INTERRUPT || number == SELF_IPI)) ||
        (access->write && number != COMMAND && access->value >> 32))
        return MSR_FAULTS;
    clock_synchronise(cpu->qemu);
    if (!access->write)
        access->value = read_register(cpu, number);
    else if (number == COMMAND || number == SELF_IPI)
        send(cpu, access->value | (number == SELF_IPI ? TO_SELF : 0));
    else
        write_register(cpu, number, (uint32_t)access->value);
    return MSR_DONE;
}

bool apic_owns_msr(uint32_t number)
{
    return number - FIRST_X2APIC_MSR < X2APIC_MSRS || number == MSR_XAPIC_STATUS || number == MSR_APIC_BASE;
}

enum msr_result apic_access_msr(struct cpu *cpu, struct msr_access *access)
{
    if (!apic_owns_msr(access->number))
        return MSR_UNKNOWN;
    if (access->number == MSR_XAPIC_STATUS)
        return spec->x2apic ? msr_constant(access, 1) : MSR_FAULTS;
    if (access->number != MSR_APIC_BASE)
        return spec->x2apic ? access_x2apic(cpu, access, access->number - FIRST_X2APIC_MSR) : MSR_FAULTS;
    if (!spec->x2apic)
        return access->write && (access->value & BASE_X2APIC) ? MSR_FAULTS : MSR_UNKNOWN;
    uint64_t locked = APIC_PAGE | BASE_ENABLED | BASE_X2APIC | (cpu == cpus ? BASE_BOOT_CPU : 0);
    if (access->write)
        return (access->value ^ locked) & ~(uint64_t)BASE_BOOT_CPU ? MSR_FAULTS : MSR_DONE;
    return msr_constant(access, locked);
}
