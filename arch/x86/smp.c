#include "arch/x86/smp.h"

#include "arch/x86/apic.h"
#include "arch/x86/clock.h"
#include "arch/x86/memory.h"
#include "arch/x86/smp_startup.h"
#include "arch/x86/traps.h"

static struct processor *others; /* CPUs 1 and up */
static uint32_t other_count;

static struct processor *processor_of(uint32_t cpu)
{
    return cpu == 0 ? &boot_processor : &others[cpu - 1];
}

static bool change_state(struct processor *processor, enum processor_state from, enum processor_state to)
{
    return atomic_compare_exchange_strong(&processor->state, &from, to);
}

/* Runs the function that was sent here, or else halts. */
static void serve_or_halt(uint64_t deadline)
{
    struct processor *self = processor_current();
    if (!change_state(self, POSTED, RUNNING)) {
        apic_halt_until(deadline);
        return;
    }
    uint32_t caller = self->caller->apic_id;
    self->function(self->argument);
    if (change_state(self, RUNNING, IDLE))
        apic_send(caller, APIC_WAKE);
}

static void serve_for_ever(void)
{
    for (;;)
        serve_or_halt(NO_DEADLINE);
}

void smp_init(const struct platform *platform)
{
    uint32_t highest_id = 0;
    for (uint32_t i = 0; i < platform->cpu_count; i++)
        highest_id = (uint32_t)larger(highest_id, platform->cpus[i].apic_id);
    if (!apic_init(highest_id))
        panic("the local APIC cannot be used");
    boot_processor.apic_id = apic_id();

    others = memory_zeroed(platform->cpu_count * sizeof *others);
    for (uint32_t i = 0; others && i < platform->cpu_count; i++) {
        if (platform->cpus[i].apic_id != boot_processor.apic_id) {
            others[other_count].apic_id = platform->cpus[i].apic_id;
            others[other_count].number = other_count + 1;
            other_count++;
        }
    }
    smp_start_processors(others, other_count, serve_for_ever);
}

uint32_t smp_cpu_count(void)
{
    return 1 + other_count;
}

uint32_t smp_apic_id(uint32_t cpu)
{
    return processor_of(cpu)->apic_id;
}

bool smp_usable(uint32_t cpu)
{
    return cpu < smp_cpu_count() && processor_of(cpu)->usable;
}

uint32_t smp_current(void)
{
    return processor_current()->number;
}

bool smp_start(uint32_t cpu, smp_function *function, void *argument)
{
    if (!smp_usable(cpu) || cpu == smp_current() || !change_state(processor_of(cpu), IDLE, CLAIMED))
        return false;
    struct processor *processor = processor_of(cpu);
    processor->function = function;
    processor->argument = argument;
    processor->caller = processor_current();
    if (!change_state(processor, CLAIMED, POSTED))
        return false;
    apic_send(processor->apic_id, APIC_WAKE);
    return true;
}

/* The NMI's handler sees the state and halts, so that the CPU neither spins on nor writes anything later. */
static void stop(struct processor *processor)
{
    processor->usable = false;
    enum processor_state was = atomic_exchange(&processor->state, STOPPED);
    if (was != STARTING && was != STOPPED)
        apic_send(processor->apic_id, APIC_NMI);
}

static bool wait_until(struct processor *processor, uint64_t deadline)
{
    while (processor->usable && processor->state != IDLE) {
        if (!deadline_passed(deadline)) {
            serve_or_halt(deadline);
        } else if (processor->state == IDLE) {
            break; /* it finished while this CPU was held up, by an SMI for one */
        } else if (processor == &boot_processor) {
            processor->usable = false;
            change_state(processor, POSTED, IDLE);
        } else {
            stop(processor);
        }
    }
    return processor->usable;
}

bool smp_wait(uint32_t cpu, uint64_t microseconds)
{
    return smp_usable(cpu) && wait_until(processor_of(cpu), deadline_in(microseconds));
}

bool smp_call(uint32_t cpu, smp_function *function, void *argument, uint64_t microseconds)
{
    if (cpu != smp_current())
        return smp_start(cpu, function, argument) && smp_wait(cpu, microseconds);
    function(argument);
    return true;
}

void smp_call_all(smp_function *function, void *argument, uint64_t microseconds)
{
    for (uint32_t cpu = 0; cpu < smp_cpu_count(); cpu++)
        smp_start(cpu, function, argument);
    function(argument);
    uint64_t deadline = deadline_in(microseconds);
    for (uint32_t cpu = 0; cpu < smp_cpu_count(); cpu++)
        if (cpu != smp_current())
            wait_until(processor_of(cpu), deadline);
}

void smp_sleep(uint64_t microseconds)
{
    for (uint64_t deadline = deadline_in(microseconds); !deadline_passed(deadline);)
        serve_or_halt(deadline);
}

void smp_stop_others(void)
{
    for (uint32_t cpu = 0; cpu < smp_cpu_count(); cpu++)
        if (cpu != smp_current())
            stop(processor_of(cpu));
}
