#include "arch/x86/apic.h"

#include "arch/x86/clock.h"
#include "arch/x86/instructions.h"
#include "arch/x86/memory.h"
#include "arch/x86/msr.h"

#include <stdatomic.h>

enum { IA32_APIC_BASE = 0x1b, BASE_X2APIC = 1 << 10, BASE_ENABLED = 1 << 11, FIRST_X2APIC_MSR = 0x800 };

/* Offsets in the xAPIC's page. */
enum apic_register {
    ID = 0x20,
    TASK_PRIORITY = 0x80,
    END_OF_INTERRUPT = 0xb0,
    SPURIOUS = 0xf0,
    COMMAND = 0x300,
    COMMAND_HIGH = 0x310,
    LVT_TIMER = 0x320,
    LVT_PERFORMANCE = 0x340,
    LVT_LINT0 = 0x350,
    TIMER_INITIAL = 0x380,
    TIMER_CURRENT = 0x390,
    TIMER_DIVIDE = 0x3e0,
};

enum { SOFTWARE_ENABLED = 1 << 8, SPURIOUS_VECTOR = 0xff, MASKED = 1 << 16, DIVIDE_BY_1 = 0xb };
enum { SEND_PENDING = 1 << 12, LEVEL_ASSERT = 1 << 14, XAPIC_ID_SHIFT = 24, XAPIC_BROADCAST = 0xff };

static bool in_x2apic_mode;
static volatile uint32_t *xapic_page;
static struct {
    uint64_t timer_ticks, tsc_ticks; /* in the same stretch of time */
} timer_rate;

/* In trap_entry.asm. */
void halt_until_interrupt(void);

static uint32_t read_register(enum apic_register offset)
{
    if (!in_x2apic_mode)
        return xapic_page[offset / 4];
    uint64_t value;
    msr_read(FIRST_X2APIC_MSR + offset / 16, &value);
    return (uint32_t)value;
}

static void write_register(enum apic_register offset, uint64_t value)
{
    if (in_x2apic_mode)
        msr_write(FIRST_X2APIC_MSR + offset / 16, value);
    else
        xapic_page[offset / 4] = (uint32_t)value;
}

/* x2APIC mode is reached only through xAPIC mode, and is never left: firmware can lock it on. */
static void enable(void)
{
    uint64_t base;
    msr_read(IA32_APIC_BASE, &base);
    if (!(base & BASE_ENABLED))
        msr_write(IA32_APIC_BASE, base | BASE_ENABLED);
    if (in_x2apic_mode && !(base & BASE_X2APIC))
        msr_write(IA32_APIC_BASE, base | BASE_ENABLED | BASE_X2APIC);
}

/* The task priority shuts out every vector below ours, so that a device left running by firmware cannot disturb us. */
void apic_join(void)
{
    enable();
    write_register(TASK_PRIORITY, APIC_WAKE - 1);
    write_register(SPURIOUS, SOFTWARE_ENABLED | SPURIOUS_VECTOR);
    write_register(LVT_LINT0, MASKED);
    write_register(LVT_TIMER, APIC_WAKE);
    write_register(TIMER_DIVIDE, DIVIDE_BY_1);
    write_register(TIMER_INITIAL, 0);
    apic_set_pmi_masked(true);
}

/* A rough rate will do, as it errs low: a halt that ends early is taken up again. */
static void measure_timer(void)
{
    enum { MICROSECONDS = 50 };
    uint64_t start = clock_now();
    write_register(TIMER_INITIAL, UINT32_MAX);
    clock_delay(MICROSECONDS);
    timer_rate.timer_ticks = UINT32_MAX - read_register(TIMER_CURRENT);
    timer_rate.tsc_ticks = clock_now() - start;
    write_register(TIMER_INITIAL, 0);
}

bool apic_init(uint32_t highest_id)
{
    enum { HAS_X2APIC = 1 << 21, PRIMARY_PIC_MASK = 0x21, SECONDARY_PIC_MASK = 0xa1 };
    uint32_t features[4];
    cpuid(1, 0, features);
    uint64_t base;
    if (!msr_read(IA32_APIC_BASE, &base))
        return false;
    in_x2apic_mode = base & BASE_X2APIC || (highest_id >= XAPIC_BROADCAST && features[ECX] & HAS_X2APIC);
    if (!in_x2apic_mode && !(xapic_page = memory_map_device(base & ~(PAGE_SIZE - 1), PAGE_SIZE)))
        return false;
    port_write8(PRIMARY_PIC_MASK, UINT8_MAX);
    port_write8(SECONDARY_PIC_MASK, UINT8_MAX);
    apic_join();
    measure_timer();
    return true;
}

uint32_t apic_id(void)
{
    return read_register(ID) >> (in_x2apic_mode ? 0 : XAPIC_ID_SHIFT);
}

bool apic_reaches(uint32_t id)
{
    return in_x2apic_mode || id < XAPIC_BROADCAST;
}

void apic_send(uint32_t id, uint32_t message)
{
    if (in_x2apic_mode) {
        /* A write to an x2APIC MSR does not wait for earlier stores ("MSR Access in x2APIC Mode"). */
        __asm__ volatile("mfence; lfence" ::: "memory");
        write_register(COMMAND, (uint64_t)id << 32 | LEVEL_ASSERT | message);
        return;
    }
    atomic_signal_fence(memory_order_seq_cst);
    for (uint64_t deadline = deadline_in(MILLISECOND);
         read_register(COMMAND) & SEND_PENDING && !deadline_passed(deadline);)
        spin_pause();
    write_register(COMMAND_HIGH, id << XAPIC_ID_SHIFT);
    write_register(COMMAND, LEVEL_ASSERT | message);
}

void apic_end_interrupt(void)
{
    write_register(END_OF_INTERRUPT, 0);
}

void apic_halt_until(uint64_t deadline)
{
    uint64_t now = clock_now();
    if (deadline == NO_DEADLINE) {
        halt_until_interrupt();
    } else if (now < deadline && timer_rate.timer_ticks) {
        uint64_t remaining = smaller(deadline - now, UINT64_MAX / timer_rate.timer_ticks);
        write_register(TIMER_INITIAL,
                       smaller(remaining * timer_rate.timer_ticks / timer_rate.tsc_ticks + 1, UINT32_MAX));
        halt_until_interrupt();
        write_register(TIMER_INITIAL, 0);
    } else {
        spin_pause();
    }
}

void apic_set_pmi_masked(bool masked)
{
    write_register(LVT_PERFORMANCE, APIC_NMI | (masked ? MASKED : 0));
}

bool apic_pmi_is_masked(void)
{
    return read_register(LVT_PERFORMANCE) & MASKED;
}
