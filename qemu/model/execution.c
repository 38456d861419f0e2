#include "qemu/model/execution.h"

#include "qemu/model/access.h"
#include "qemu/model/changes.h"
#include "qemu/model/cpuid.h"
#include "qemu/model/firmware.h"
#include "qemu/model/pebs.h"
#include "qemu/model/smi.h"
#include "qemu/model/uncore.h"

enum { INVALID_OPCODE = 6, GENERAL_PROTECTION = 13, CR4_COUNTERS_FOR_ALL = 1 << 8 };
enum { FENCE_CYCLES = 30, PORT_CYCLES = 1500, MSR_CYCLES = 100 };

// Valid, uncorrected, enabled, context corrupt, internal; and a machine check in progress.
#define FATAL_BANK_STATUS UINT64_C(0xB200000000000400)
#define CHECK_IN_PROGRESS 4

static bool caches_started;

bool execution_models_caches(void)
{
    return caches_started || !spec->late_caches;
}

static void start_caches_if_needed(struct cpu *cpu)
{
    for (enum occurrence occurrence = 0; occurrence < OCCURRENCE_INSTRUCTION && !execution_models_caches();
         occurrence++) {
        if (cpu->pmu.watched[occurrence]) {
            caches_started = true;
            shim_translate_again(cpu->qemu);
        }
    }
}

static bool take_attention(struct cpu *cpu, enum attention attention)
{
    bool asked = cpu->attention & attention;
    cpu->attention &= ~(unsigned)attention;
    return asked;
}

static void inject_faults(struct cpu *cpu, uintptr_t caller)
{
    if (cpu->attention & ATTENTION_DEAD && shim_rewind(cpu->qemu, caller))
        shim_halt(cpu->qemu);
    if (take_attention(cpu, ATTENTION_EXCEPTION) && shim_rewind(cpu->qemu, caller))
        shim_raise(cpu->qemu, INVALID_OPCODE);
    if (take_attention(cpu, ATTENTION_MACHINE_CHECK))
        shim_machine_check(cpu->qemu, FATAL_BANK_STATUS, CHECK_IN_PROGRESS);
}

static void attend(struct cpu *cpu, const struct block *block, uintptr_t caller)
{
    if (take_attention(cpu, ATTENTION_SHAPED))
        shim_free_blocks(cpu->qemu);
    if (cpu->attention & ATTENTION_RECORD)
        pebs_write(cpu);
    inject_faults(cpu, caller);
    if (take_attention(cpu, ATTENTION_WAKING)) {
        clock_synchronise(cpu->qemu);
        cpu->pmu.counted_at = clock_now;
    }
    if (block->cut && shim_rewind(cpu->qemu, caller)) {
        cpu->attention |= ATTENTION_SHAPED;
        shim_limit_blocks(cpu->qemu, block->cut);
        shim_resume(cpu->qemu);
    }
    if (cpu->attention & ATTENTION_RETIREMENT)
        pmu_enter_block(cpu, block);
    if (clock_now >= smi_due)
        smi_take(cpu, &block->instructions[0]);
    if (cpu->attention & ATTENTION_RECORD)
        pebs_write(cpu);
}

void execution_on_block(unsigned slot, void *context)
{
    struct cpu *cpu = cpu_in_slot[slot];
    const struct block *block = context;
    if (cpu->attention || block->cut || clock_now >= smi_due)
        attend(cpu, block, SHIM_CALLER);
    clock_now += block->cycles;
}

void execution_on_replay(unsigned slot, G_GNUC_UNUSED void *context)
{
    cpu_in_slot[slot]->replaying = false;
    shim_free_blocks(cpu_in_slot[slot]->qemu);
}

// CPU 0 is spared, so that someone is left to tell.
static void stop_if_due(struct cpu *cpu)
{
    static bool stopped;
    const struct fault *fault = injected(FAULT_CPU_STOPS);
    if (!fault || stopped || !pebs_record_count() || cpu == cpus ||
        (fault->values[0] && fault->values[0] != cpu_index(cpu)))
        return;
    stopped = true;
    cpu->attention |= ATTENTION_DEAD;
}

void execution_on_watched(unsigned slot, void *context)
{
    enum { MWAIT_STATE_BITS = 0xF0 };
    struct cpu *cpu = cpu_in_slot[slot];
    const struct instruction *instruction = context;
    switch (instruction->operation) {
    case OPERATION_FENCE:
        clock_now = MAX(clock_now + FENCE_CYCLES, cpu->stores_done_at);
        cpu->last_store.until = 0;
        break;
    case OPERATION_PAUSE:
        stop_if_due(cpu);
        clock_pause(cpu->qemu, access_count);
        break;
    case OPERATION_MWAIT:
        if (shim_registers(cpu->qemu)[RAX] & MWAIT_STATE_BITS)
            core_sleep_deeply(cpu->core);
        break;
    case OPERATION_HALT:
        pmu_retire(cpu, instruction);
        clock_synchronise(cpu->qemu);
        cpu->attention |= ATTENTION_WAKING;
        break;
    case OPERATION_PORT:
        clock_now += PORT_CYCLES;
        clock_synchronise(cpu->qemu);
        break;
    case OPERATION_WRITE_CONTROL:
        tlb_forget_all(&cpu->tlb);
        break;
    case OPERATION_BIOS_SERVICE:
        firmware_mark_persistent_memory(cpu);
        break;
    default:
        uncore_flush_socket(cpu->spec->socket);
    }
}

static void return_quadword(uint64_t *registers, uint64_t value)
{
    registers[RAX] = (uint32_t)value;
    registers[RDX] = value >> 32;
}

static enum msr_result run_msr_instruction(struct cpu *cpu, uint64_t *registers, bool write)
{
    struct msr_access access = {
        .number = (uint32_t)registers[RCX], .write = write, .value = registers[RDX] << 32 | (uint32_t)registers[RAX]};
    pebs_write(cpu);
    if (write && spec->statistics)
        changes_note(cpu, access.number);
    enum msr_result result = msr_access(cpu, &access);
    if (result == MSR_DONE && !write)
        return_quadword(registers, access.value);
    clock_now += MSR_CYCLES;
    start_caches_if_needed(cpu);
    return result;
}

static enum msr_result run(struct cpu *cpu, const struct instruction *instruction)
{
    uint64_t *registers = shim_registers(cpu->qemu), value;
    bool privileged = instruction->ring == RING_KERNEL;
    switch (instruction->operation) {
    case OPERATION_CPUID: {
        struct leaf leaf = cpuid_answer(cpu, (uint32_t)registers[RAX], (uint32_t)registers[RCX]);
        registers[RAX] = leaf.eax;
        registers[RBX] = leaf.ebx;
        registers[RCX] = leaf.ecx;
        registers[RDX] = leaf.edx;
        return MSR_DONE;
    }
    case OPERATION_RDMSR:
    case OPERATION_WRMSR:
        return privileged ? run_msr_instruction(cpu, registers, instruction->operation == OPERATION_WRMSR) : MSR_FAULTS;
    case OPERATION_RDPMC:
        if ((!privileged && !(shim_system_register(cpu->qemu, CR4) & CR4_COUNTERS_FOR_ALL)) ||
            !pmu_read_counter(cpu, (uint32_t)registers[RCX], &value))
            return MSR_FAULTS;
        return_quadword(registers, value);
        return MSR_DONE;
    default:
        if (instruction->operation == OPERATION_RDTSCP)
            registers[RCX] = (uint32_t)cpu->tsc_auxiliary;
        return_quadword(registers, clock_stamp(cpu->qemu));
        return MSR_DONE;
    }
}

void execution_on_replaced(unsigned slot, void *context)
{
    struct cpu *cpu = cpu_in_slot[slot];
    const struct instruction *instruction = context;
    pmu_retire(cpu, instruction);
    enum msr_result result = run(cpu, instruction);
    if (result == MSR_UNKNOWN)
        return;
    cpu->pmu.block = NULL;
    if (!shim_rewind(cpu->qemu, SHIM_CALLER))
        shim_stop("QEMU cannot find the instruction that it is running");
    if (result == MSR_FAULTS)
        shim_raise(cpu->qemu, GENERAL_PROTECTION);
    shim_registers(cpu->qemu)[RIP] += instruction->length;
    shim_resume(cpu->qemu);
}
