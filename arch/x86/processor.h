/* What each logical CPU has to itself, and the state that all of them are put in. For use inside arch/x86. */
#pragma once

#include "arch/x86/smp.h"

#include <stdatomic.h>

enum { CODE_SELECTOR = 0x08, DATA_SELECTOR = 0x10, TASK_SELECTOR = 0x18, GDT_ENTRIES = 5 };

/* Indices into the interrupt stack table. Library code uses the red zone, and a measured loop may use RSP. */
enum { EXCEPTION_STACK = 1, NMI_STACK = 2 };

struct trap_stacks {
    _Alignas(16) uint8_t exception[4096], nmi[4096];
};

/* SDM vol. 3A, "Task Management in 64-bit Mode". */
struct __attribute__((packed)) task_state {
    uint8_t unused_low[28];
    uint64_t interrupt_stacks[8]; /* from 1 */
    uint8_t unused_high[12];
};

struct __attribute__((packed)) table_pointer {
    uint16_t limit;
    const void *base;
};

enum processor_state { STARTING, IDLE, CLAIMED, POSTED, RUNNING, STOPPED };

struct processor {
    struct processor *self; /* at GS:0 */
    uint32_t number, apic_id;
    _Atomic enum processor_state state;
    atomic_bool usable;
    smp_function *function; /* these three belong to whoever moved `state` to CLAIMED */
    void *argument;
    const struct processor *caller;
    atomic_bool pmi_armed;
    _Atomic uint64_t pmi_count;
    uint64_t gdt[GDT_ENTRIES];
    struct task_state task_state;
};

extern struct processor boot_processor;

/* Sets the calling CPU up, and makes `processor` its own. */
void processor_init(struct processor *processor, struct trap_stacks *stacks, const struct table_pointer *idt);

static inline struct processor *processor_current(void)
{
    struct processor *processor;
    __asm__ volatile("mov %%gs:0, %0" : "=r"(processor));
    return processor;
}

/* traps_init() for a CPU other than the first. */
void traps_join(struct processor *processor, struct trap_stacks *stacks);
