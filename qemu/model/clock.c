#include "qemu/model/clock.h"

enum { NANOSECONDS_A_MILLISECOND = 1000000, STAMP_CYCLES = 24, PAUSE_CYCLES = 140 };

uint64_t clock_now;
static uint64_t cycles_a_millisecond;

void clock_init(uint64_t khz)
{
    cycles_a_millisecond = khz;
}

uint64_t clock_cycles(uint64_t microseconds)
{
    return microseconds * cycles_a_millisecond / 1000;
}

static uint64_t scale(uint64_t value, uint64_t numerator, uint64_t denominator)
{
    return value / denominator * numerator + value % denominator * numerator / denominator;
}

static void catch_up(struct qemu_cpu *cpu, uint64_t tolerated_lag)
{
    uint64_t theirs = shim_clock(cpu), ours = scale(clock_now, NANOSECONDS_A_MILLISECOND, cycles_a_millisecond);
    if (ours > theirs)
        shim_advance_clock(ours - theirs);
    else if (theirs - ours > tolerated_lag)
        clock_now = scale(theirs, cycles_a_millisecond, NANOSECONDS_A_MILLISECOND);
}

void clock_synchronise(struct qemu_cpu *cpu)
{
    catch_up(cpu, 1);
}

// A timed loop must see the modelled latencies, not QEMU's count of its instructions.
uint64_t clock_stamp(struct qemu_cpu *cpu)
{
    catch_up(cpu, NANOSECONDS_A_MILLISECOND);
    return clock_now += STAMP_CYCLES;
}

// While every CPU only spins, each pause is longer than the last, so that a wait of seconds takes the host no time.
void clock_pause(struct qemu_cpu *cpu, uint64_t work)
{
    enum { WORK_OF_A_SPIN = 24, OVERSHOOT_SHARE = 64, LONGEST_MICROSECONDS = 100 };
    static uint64_t last_work, waited;
    if (work - last_work > WORK_OF_A_SPIN)
        waited = 0;
    last_work = work;
    uint64_t length = PAUSE_CYCLES + waited / OVERSHOOT_SHARE;
    if (length < clock_cycles(LONGEST_MICROSECONDS))
        waited += length;
    clock_now += length;
    clock_synchronise(cpu);
}
