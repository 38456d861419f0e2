#include "arch/x86/processor.h"

#include "arch/x86/instructions.h"
#include "arch/x86/msr.h"
#include "arch/x86/paging.h"
#include "lib/bits.h"

#define IA32_MISC_ENABLE 0x1a0
#define IA32_PAT         0x277
#define IA32_FS_BASE     0xc0000100
#define IA32_GS_BASE     0xc0000101

struct processor boot_processor = {.state = IDLE, .usable = true};

/* In trap_entry.asm. */
void load_descriptor_tables(const struct table_pointer *gdt, const struct table_pointer *idt);

/* SDM vol. 3A, "Segment Descriptors" and "TSS Descriptor in 64-bit mode". */
static void load_tables(struct processor *processor, struct trap_stacks *stacks, const struct table_pointer *idt)
{
    enum { AVAILABLE_TSS = 0x89 };
    uint64_t task = (uintptr_t)&processor->task_state;
    processor->task_state.interrupt_stacks[EXCEPTION_STACK] = (uintptr_t)stacks->exception + sizeof stacks->exception;
    processor->task_state.interrupt_stacks[NMI_STACK] = (uintptr_t)stacks->nmi + sizeof stacks->nmi;
    processor->gdt[CODE_SELECTOR / 8] = 0x00af9b000000ffff;
    processor->gdt[DATA_SELECTOR / 8] = 0x00cf93000000ffff;
    processor->gdt[TASK_SELECTOR / 8] = (sizeof processor->task_state - 1) | bits(task, 23, 0) << 16 |
                                        (uint64_t)AVAILABLE_TSS << 40 | bits(task, 31, 24) << 56;
    processor->gdt[TASK_SELECTOR / 8 + 1] = task >> 32;
    load_descriptor_tables(&(struct table_pointer){sizeof processor->gdt - 1, processor->gdt}, idt);

    /* Debian's libraries read their stack canary from FS:0x28. */
    static const uint64_t thread_block[] = {[0x28 / 8] = 0x5be0cd19137e2100};
    msr_write(IA32_FS_BASE, (uintptr_t)thread_block);
    processor->self = processor;
    msr_write(IA32_GS_BASE, (uintptr_t)processor);
}

/* Clearing PGE also drops the global translations that firmware left. */
static void set_control_registers(void)
{
    write_cr0((read_cr0() & ~(uint64_t)(CR0_EM | CR0_TS | CR0_NW | CR0_CD)) | CR0_MP | CR0_NE | CR0_WP);
    write_cr4((read_cr4() & ~(uint64_t)CR4_PGE) | CR4_MCE | CR4_OSFXSR | CR4_OSXMMEXCPT);
}

/* Architectural PEBS records the XMM registers in XSAVE's form, and is known to work only with XSAVE on. */
static void enable_xsave(void)
{
    enum { HAS_XSAVE = 1 << 26, X87_AND_SSE = 3 };
    uint32_t features[4];
    cpuid(1, 0, features);
    if (features[ECX] & HAS_XSAVE) {
        write_cr4(read_cr4() | CR4_OSXSAVE);
        __asm__ volatile("xsetbv" : : "c"(0), "a"(X87_AND_SSE), "d"(0));
    }
}

/* A firmware option for old systems hides every CPUID leaf above 2. */
static void lift_cpuid_limit(void)
{
    enum { LIMIT_CPUID = 1 << 22 };
    uint64_t value;
    if (msr_read(IA32_MISC_ENABLE, &value) && value & LIMIT_CPUID)
        msr_write(IA32_MISC_ENABLE, value & ~(uint64_t)LIMIT_CPUID);
}

void processor_init(struct processor *processor, struct trap_stacks *stacks, const struct table_pointer *idt)
{
    load_tables(processor, stacks, idt);
    set_control_registers();
    msr_write(IA32_PAT, PAGE_ATTRIBUTE_TABLE);
    lift_cpuid_limit();
    enable_xsave();
}
