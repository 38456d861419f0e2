#include "arch/x86/traps.h"

#include "arch/x86/apic.h"
#include "arch/x86/image.h"
#include "arch/x86/instructions.h"
#include "arch/x86/msr.h"
#include "arch/x86/pmi.h"
#include "arch/x86/power.h"
#include "arch/x86/processor.h"
#include "arch/x86/stack.h"
#include "lib/bits.h"
#include "lib/text.h"

enum { VECTOR_NMI = 2, VECTOR_GENERAL_PROTECTION = 13, VECTOR_MACHINE_CHECK = 18, EXCEPTIONS = 32, VECTORS = 256 };

struct trap_frame {
    uint64_t general[15];
    uint64_t vector, error;
    uint64_t rip, cs, rflags, rsp, ss;
};

/* Shared with trap_entry.asm and msr.asm. */
extern const uint8_t trap_stubs[EXCEPTIONS + 1][16], halt_instruction[], msr_accesses_start[], msr_fault[];
void trap_dispatch(struct trap_frame *frame);

static uint64_t idt[VECTORS][2];
static panic_handler *on_panic;
static struct stack panic_stack;
static char panic_cause[96], panic_registers[1024];

void traps_join(struct processor *processor, struct trap_stacks *stacks)
{
    processor_init(processor, stacks, &(struct table_pointer){sizeof idt - 1, idt});
}

/* SDM vol. 3A, "64-Bit Mode IDT". */
void traps_init(panic_handler *handler)
{
    enum { INTERRUPT_GATE = 0x8e };
    static struct trap_stacks stacks;
    for (unsigned vector = 0; vector < VECTORS; vector++) {
        uint64_t stub = (uintptr_t)trap_stubs[smaller(vector, EXCEPTIONS)];
        uint64_t stack = vector == VECTOR_NMI ? NMI_STACK : EXCEPTION_STACK;
        idt[vector][0] = bits(stub, 15, 0) | CODE_SELECTOR << 16 | stack << 32 | (uint64_t)INTERRUPT_GATE << 40 |
                         bits(stub, 31, 16) << 48;
        idt[vector][1] = stub >> 32;
    }
    on_panic = handler;
    traps_join(&boot_processor, &stacks);
}

/* SDM vol. 3B, "Machine-Check MSRs". */
static void describe_machine_check(struct text *text)
{
    enum { IA32_MCG_CAP = 0x179, IA32_MCG_STATUS = 0x17a, IA32_MC0_STATUS = 0x401, IA32_MC0_ADDR = 0x402 };
    enum { MSRS_PER_BANK = 4, BANK_LIMIT = 32, VALID = 63, ADDRESS_VALID = 58 };
    uint64_t capabilities, status, address;
    msr_read(IA32_MCG_CAP, &capabilities);
    msr_read(IA32_MCG_STATUS, &status);
    text_add(text, "mcg_status=0x%lx\n", status);
    for (uint32_t bank = 0; bank < smaller(bits(capabilities, 7, 0), BANK_LIMIT); bank++) {
        if (!msr_read(IA32_MC0_STATUS + bank * MSRS_PER_BANK, &status) || !(status & BIT(VALID)))
            continue;
        text_add(text, "mc%u_status=0x%lx", bank, status);
        if (status & BIT(ADDRESS_VALID) && msr_read(IA32_MC0_ADDR + bank * MSRS_PER_BANK, &address))
            text_add(text, " mc%u_addr=0x%lx", bank, address);
        text_add(text, "\n");
    }
}

static void describe_exception(const struct trap_frame *frame)
{
    static const char names[EXCEPTIONS][4] = {
        "#DE", "#DB", "NMI", "#BP", "#OF", "#BR", "#UD", "#NM", "#DF", "",    "#TS",
        "#NP", "#SS", "#GP", "#PF", "",    "#MF", "#AC", "#MC", "#XM", "#VE", "#CP",
    };
    static const char general[][4] = {"rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", "r8",
                                      "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
    TEXT_SET(panic_cause, "%s on CPU %u", names[frame->vector][0] ? names[frame->vector] : "exception", smp_current());
    struct text text = TEXT_IN(panic_registers);
    text_add(&text, "vector=%lu error=0x%lx rip=0x%lx image=0x%lx rflags=0x%lx cr2=0x%lx\nrsp=0x%lx", frame->vector,
             frame->error, frame->rip, (uintptr_t)image_start, frame->rflags, read_cr2(), frame->rsp);
    for (size_t i = 0; i < COUNT_OF(general); i++)
        text_add(&text, "%c%s=0x%lx", i % 4 == 3 ? '\n' : ' ', general[i], frame->general[i]);
    text_add(&text, "\n");
    if (frame->vector == VECTOR_MACHINE_CHECK)
        describe_machine_check(&text);
}

static void report_panic(void *frame)
{
    if (frame)
        describe_exception(frame);
    on_panic(panic_cause, panic_registers);
    power_halt();
}

/* A machine check reaches every CPU at once; only the first to get here goes on. */
static void claim_panic(void)
{
    static atomic_flag claimed = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&claimed))
        power_halt();
    smp_stop_others();
}

void panic(const char *what)
{
    claim_panic();
    TEXT_SET(panic_cause, "%s", what);
    run_on_stack(&panic_stack + 1, report_panic, NULL);
}

void trap_dispatch(struct trap_frame *frame)
{
    if (frame->vector == VECTOR_GENERAL_PROTECTION && frame->rip >= (uintptr_t)msr_accesses_start &&
        frame->rip < (uintptr_t)msr_fault) {
        frame->rip = (uintptr_t)msr_fault;
    } else if (processor_current()->state == STOPPED) {
        power_halt();
    } else if (frame->vector == VECTOR_NMI) {
        pmi_note_nmi();
    } else if (frame->vector >= EXCEPTIONS) {
        apic_end_interrupt();
        /* An NMI can part STI from HLT, and the interrupt that was to end the halt then comes before it. */
        if (frame->rip == (uintptr_t)halt_instruction)
            frame->rip++;
    } else {
        static struct trap_frame kept; /* the next trap, even a refused MSR, reuses this stack */
        claim_panic();
        kept = *frame;
        run_on_stack(&panic_stack + 1, report_panic, &kept);
    }
}
