#include "arch/x86/clock.h"

#include "arch/x86/instructions.h"
#include "arch/x86/memory.h"

#define MEGAHERTZ UINT64_C(1000000)

static uint64_t tsc_hz = 6000 * MEGAHERTZ;
static const char *source = "assumed";

static bool accept_rate(uint64_t hz, const char *name)
{
    if (hz < 100 * MEGAHERTZ || hz > 20000 * MEGAHERTZ)
        return false;
    tsc_hz = hz;
    source = name;
    return true;
}

/* SDM vol. 3B, "Determining the Processor Base Frequency". Skylake gives a ratio but no crystal. */
static bool ask_cpuid(void)
{
    enum { CRYSTAL_LEAF = 0x15, FREQUENCY_LEAF = 0x16 };
    uint32_t highest[4], leaf[4];
    cpuid(0, 0, highest);
    if (highest[EAX] < CRYSTAL_LEAF)
        return false;
    cpuid(CRYSTAL_LEAF, 0, leaf);
    if (leaf[EAX] && accept_rate((uint64_t)leaf[ECX] * leaf[EBX] / leaf[EAX], "cpuid-15h"))
        return true;
    if (highest[EAX] < FREQUENCY_LEAF)
        return false;
    cpuid(FREQUENCY_LEAF, 0, leaf);
    return accept_rate(bits(leaf[EAX], 15, 0) * MEGAHERTZ, "cpuid-16h");
}

struct reading {
    uint32_t timer;
    uint64_t tsc;
};

/* The quickest of a few, since an SMI may fall between the two clocks. */
static struct reading read_both(uint16_t port, const volatile uint32_t *mapped)
{
    enum { TRIES = 4 };
    struct reading best = {0};
    uint64_t best_time = UINT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        uint64_t before = clock_now();
        uint32_t timer = mapped ? *mapped : port_read32(port);
        uint64_t time = clock_now() - before;
        if (time < best_time) {
            best_time = time;
            best = (struct reading){.timer = timer, .tsc = before + time / 2};
        }
    }
    return best;
}

/* ACPI 6.5, section 4.8.3.3. Only its low 24 bits are sure to count. */
static void measure_with_pm_timer(struct platform_register timer)
{
    enum { PM_TIMER_HZ = 3579545 };
    const volatile uint32_t *mapped = timer.in_memory ? memory_map_device(timer.address, sizeof *mapped) : NULL;
    if (!timer.address || (timer.in_memory && !mapped))
        return;
    struct reading start = read_both((uint16_t)timer.address, mapped);
    clock_delay(MILLISECOND / 2);
    struct reading end = read_both((uint16_t)timer.address, mapped);
    uint64_t ticks = bits(end.timer - start.timer, 23, 0);
    if (ticks)
        accept_rate((end.tsc - start.tsc) * PM_TIMER_HZ / ticks, "pm-timer");
}

void clock_init(const struct platform *platform)
{
    if (!ask_cpuid())
        measure_with_pm_timer(platform->pm_timer);
}

uint64_t clock_hz(void)
{
    return tsc_hz;
}

const char *clock_source(void)
{
    return source;
}

uint64_t deadline_in(uint64_t microseconds)
{
    return clock_now() + microseconds * (tsc_hz / MEGAHERTZ);
}

void clock_delay(uint64_t microseconds)
{
    for (uint64_t deadline = deadline_in(microseconds); !deadline_passed(deadline);)
        spin_pause();
}
