/* SDM vol. 3A, "MP Initialization Protocol Algorithm", with each step taken for all CPUs before the next. */
#include "arch/x86/smp_startup.h"

#include "arch/x86/apic.h"
#include "arch/x86/clock.h"
#include "arch/x86/instructions.h"
#include "arch/x86/memory.h"
#include "arch/x86/paging.h"
#include "arch/x86/power.h"
#include "arch/x86/stack.h"

#include <string.h>

/* A CPU does not know which it is until it runs C, so it takes whichever of these is next. */
struct stacks {
    struct trap_stacks traps;
    struct stack main;
};

/* Shared with trampoline.asm. */
struct trampoline_fields {
    uint64_t cr4, cr3, entry, stack_top, stack_step;
};
extern const uint8_t trampoline_start[], trampoline_fields[], trampoline_end[];

static struct {
    struct processor *processors;
    uint32_t count;
    _Atomic uint32_t awaited;
    void (*serve)(void);
} startup;

static bool leave_starting(struct processor *processor, enum processor_state next)
{
    enum processor_state expected = STARTING;
    return atomic_compare_exchange_strong(&processor->state, &expected, next);
}

static _Noreturn void processor_main(struct stacks *stack_top)
{
    apic_join();
    uint32_t id = apic_id();
    for (struct processor *processor = startup.processors; processor < startup.processors + startup.count;
         processor++) {
        if (processor->apic_id != id)
            continue;
        traps_join(processor, &stack_top[-1].traps);
        if (!leave_starting(processor, IDLE))
            break;
        if (--startup.awaited == 0)
            apic_send(boot_processor.apic_id, APIC_WAKE);
        startup.serve();
    }
    power_halt();
}

/* Real mode can load only 32 bits of CR3, and our tables may lie higher: a copy of the root follows the code. */
static uint8_t *install_trampoline(uint32_t count)
{
    uint8_t *code = memory_below_1mib(2 * PAGE_SIZE);
    struct stacks *stacks = memory_allocate(&(struct memory_request){.size = count * sizeof *stacks});
    if (!code || !stacks)
        return NULL;
    struct trampoline_fields fields = {.cr4 = CR4_PAE | (read_cr4() & CR4_LA57),
                                       .cr3 = (uintptr_t)paging_root(),
                                       .entry = (uintptr_t)processor_main,
                                       .stack_top = (uintptr_t)(stacks + 1),
                                       .stack_step = sizeof *stacks};
    memcpy(code, trampoline_start, (uintptr_t)trampoline_end - (uintptr_t)trampoline_start);
    memcpy(code + ((uintptr_t)trampoline_fields - (uintptr_t)trampoline_start), &fields, sizeof fields);
    memcpy(code + PAGE_SIZE, paging_root(), PAGE_SIZE);
    return code;
}

static void send_to_starting(uint32_t message)
{
    for (uint32_t i = 0; i < startup.count; i++)
        if (startup.processors[i].state == STARTING)
            apic_send(startup.processors[i].apic_id, message);
}

/*
 * No CPU since the Pentium 4 needs the SDM's 10 ms after INIT (Linux, arch/x86/kernel/smpboot.c). Should one, a later
 * round reaches it; a CPU that is already running ignores a startup IPI.
 */
static void wake_all(const uint8_t *trampoline)
{
    enum { AFTER_INIT = 10 };
    static const uint32_t patience[] = {200, 10 * MILLISECOND, 5 * SECOND};
    send_to_starting(APIC_INIT);
    clock_delay(AFTER_INIT);
    for (size_t round = 0; round < COUNT_OF(patience) && startup.awaited; round++) {
        send_to_starting(APIC_STARTUP + (uint32_t)((uintptr_t)trampoline / PAGE_SIZE));
        for (uint64_t deadline = deadline_in(patience[round]); startup.awaited && !deadline_passed(deadline);)
            apic_halt_until(deadline);
    }
}

void smp_start_processors(struct processor *processors, uint32_t count, void (*serve)(void))
{
    startup.processors = processors;
    startup.count = count;
    startup.serve = serve;
    for (uint32_t i = 0; i < count; i++) {
        if (apic_reaches(processors[i].apic_id))
            startup.awaited++;
        else
            processors[i].state = STOPPED;
    }
    const uint8_t *trampoline = startup.awaited ? install_trampoline(count) : NULL;
    if (trampoline)
        wake_all(trampoline);
    for (uint32_t i = 0; i < count; i++) {
        leave_starting(&processors[i], STOPPED);
        processors[i].usable = processors[i].state == IDLE;
    }
}
