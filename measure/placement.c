#include "measure/placement.h"

#include "arch/x86/clock.h"
#include "arch/x86/instructions.h"
#include "arch/x86/smp.h"
#include "lib/bits.h"
#include "pmu/prefetchers.h"

#include <stdalign.h>
#include <stdatomic.h>

enum {
    /* Replacement is not true LRU, so one pass leaves survivors. */
    EVICTION_PASSES = 2,
    /* A step takes microseconds; an SMI can add a large part of a second. */
    STEP_SPIN_TIME = 20 * MILLISECOND,
    STEP_TIME = 2 * SECOND,
    /* Only so that a helper gets free if B stops. */
    HELPER_PATIENCE = 3 * SECOND,
};

/* The hand-over has lines of its own, so that nobody spins on data. */
static struct helper {
    alignas(LINE_PAIR) atomic_uint asked;
    enum action action; /* NO_ACTION dismisses it */
    struct placement placement;
    const struct cpu *identity;
    uint32_t cpu;
    bool running;
    alignas(LINE_PAIR) atomic_uint answered;
    bool prefetchers_off;
} helpers[ACTOR_COUNT];

static void read_lines(uintptr_t base, uint64_t span, uint32_t stride)
{
    for (uintptr_t line = base; line < base + span; line += stride)
        (void)*(const volatile uint32_t *)line;
}

static void evict(const struct placement *placement, uint64_t span)
{
    uint32_t stride = placement->effort.every_set ? LINE : placement->lines.stride;
    uint64_t column = placement->lines.base % stride;
    for (unsigned pass = 0; pass < EVICTION_PASSES; pass++)
        read_lines(placement->evictors + column, span - smaller(span, column), stride);
}

static void act(enum action action, const struct placement *placement)
{
    const struct layout *layout = &placement->layout;
    const uint32_t stride = placement->lines.stride;
    const uintptr_t first = placement->lines.base, end = first + (uint64_t)placement->lines.count * stride;
    switch (action) {
    case FLUSH:
        for (uintptr_t line = first; line < end; line += stride)
            flush_line((const void *)line);
        break;
    case READ:
        read_lines(first, end - first, stride);
        break;
    case WRITE:
        for (uintptr_t line = first; line < end; line += stride)
            *(volatile uint32_t *)line = 0;
        break;
    case EVICT_L0:
        evict(placement, 2 * layout->l0_size);
        break;
    case EVICT_L1:
        evict(placement, LARGEST_EVICTION * (layout->l0_size + layout->l1_size));
        break;
    case EVICT_L2:
        evict(placement, placement->effort.eviction_halves * layout->l2_size / 2);
        break;
    case FORGET_PAGES:
        for (uintptr_t line = first; line < end; line += stride)
            invalidate_page((const void *)line);
        break;
    case NO_ACTION:
        break;
    }
    memory_fence();
}

/* It spins, because a core that sleeps deeply gives up its caches. */
static bool await_request(struct helper *helper, unsigned last)
{
    uint64_t deadline = deadline_in(HELPER_PATIENCE);
    while (atomic_load_explicit(&helper->asked, memory_order_acquire) == last) {
        if (deadline_passed(deadline))
            return false;
        spin_pause();
    }
    return helper->action != NO_ACTION;
}

static void serve(void *argument)
{
    struct helper *helper = argument;
    struct prefetcher_state prefetchers;
    helper->prefetchers_off = prefetchers_disable(helper->identity, &prefetchers);
    unsigned request = 1;
    atomic_store_explicit(&helper->answered, request, memory_order_release);
    while (await_request(helper, request)) {
        act(helper->action, &helper->placement);
        atomic_store_explicit(&helper->answered, ++request, memory_order_release);
    }
    prefetchers_restore(helper->identity, &prefetchers);
}

static uint32_t await_answer(struct helper *helper)
{
    uint64_t spin_deadline = deadline_in(STEP_SPIN_TIME), deadline = deadline_in(STEP_TIME);
    unsigned request = atomic_load_explicit(&helper->asked, memory_order_relaxed);
    while (atomic_load_explicit(&helper->answered, memory_order_acquire) != request) {
        if (!deadline_passed(spin_deadline))
            spin_pause();
        else if (!deadline_passed(deadline))
            smp_sleep(STEP_SPIN_TIME);
        else
            return helper->cpu;
    }
    return NO_CPU;
}

uint32_t helpers_start(const struct machine *machine, const struct plan *plan, bool *prefetchers_off)
{
    helpers[A].running = helpers[C].running = false;
    for (enum actor actor = A; actor <= C && plan->cpus[actor] != NO_CPU; actor++) {
        struct helper *helper = &helpers[actor];
        helper->cpu = plan->cpus[actor];
        helper->identity = &machine->cpus[helper->cpu];
        atomic_store(&helper->asked, 1);
        atomic_store(&helper->answered, 0);
        helper->running = smp_start(helper->cpu, serve, helper);
        if (!helper->running || await_answer(helper) != NO_CPU)
            return helper->cpu;
        *prefetchers_off &= helper->prefetchers_off;
    }
    return NO_CPU;
}

uint32_t helpers_dismiss(void)
{
    uint32_t silent = NO_CPU;
    for (enum actor actor = A; actor <= C && helpers[actor].running; actor++) {
        struct helper *helper = &helpers[actor];
        helper->action = NO_ACTION;
        atomic_fetch_add(&helper->asked, 1);
        if (!smp_wait(helper->cpu, STEP_TIME))
            silent = helper->cpu;
    }
    return silent;
}

uint32_t take_step(struct step step, const struct placement *placement)
{
    if (step.actor == B) {
        act(step.action, placement);
        return NO_CPU;
    }
    struct helper *helper = &helpers[step.actor];
    helper->action = step.action;
    helper->placement = *placement;
    atomic_fetch_add(&helper->asked, 1);
    return await_answer(helper);
}
