// Instructions, cycles and branches, counted a block at a time.
#include "qemu/model/cpu.h"

static void count(struct cpu *cpu, enum occurrence occurrence, const struct instruction *instruction, uint64_t amount)
{
    if (amount && cpu->pmu.watched[occurrence])
        pmu_count(cpu, occurrence, &(struct event){.instruction = instruction}, amount);
}

void pmu_retire(struct cpu *cpu, const struct instruction *instruction)
{
    struct pmu *pmu = &cpu->pmu;
    if (!(cpu->attention & ATTENTION_RETIREMENT) || !pmu->block || instruction->position < pmu->instructions_counted)
        return;
    uint64_t instructions = instruction->position + 1U - pmu->instructions_counted;
    uint64_t cycles = clock_now - pmu->counted_at;
    pmu->instructions_counted = instruction->position + 1U;
    pmu->counted_at = clock_now;
    pmu->slots_retired += instructions;
    count(cpu, OCCURRENCE_INSTRUCTION, instruction, instructions);
    count(cpu, OCCURRENCE_CYCLE, instruction, cycles);
    count(cpu, OCCURRENCE_SLOT, instruction, cycles * cpu->kind->pmu.slots_per_cycle);
}

static void finish_block(struct cpu *cpu, const struct block *block, uint64_t next_address)
{
    const struct instruction *last = &block->instructions[block->length - 1];
    pmu_retire(cpu, last);
    if (block->branch == NO_BRANCH)
        return;
    count(cpu, OCCURRENCE_BRANCH, last, 1);
    uint64_t start = cpu->pmu.block_address;
    uint64_t target = block->branch == INDIRECT_BRANCH ? next_address : start + (uint64_t)block->branch_distance;
    if (block->branch == CONDITIONAL_BRANCH && target != next_address)
        return;
    count(cpu, OCCURRENCE_TAKEN_BRANCH, last, 1);
    branches_record(cpu, start + (last->address - block->instructions[0].address), target, last->ring);
}

void pmu_enter_block(struct cpu *cpu, const struct block *block)
{
    struct pmu *pmu = &cpu->pmu;
    uint64_t address = cpu_address_of(cpu, &block->instructions[0]);
    if (pmu->block)
        finish_block(cpu, pmu->block, address);
    pmu->block = block;
    pmu->block_address = address;
    pmu->instructions_counted = 0;
}

// The model has no front end and no speculation, so a slot that does not retire is bound by the back end.
uint64_t pmu_metrics(const struct pmu *pmu)
{
    enum { WHOLE = 0xFF, BACK_END_SHIFT = 24, MEMORY_BOUND_SHIFT = 56 };
    uint64_t slots = pmu->counters[SLOTS_COUNTER].value;
    if (!slots)
        return 0;
    uint64_t retiring = MIN(pmu->slots_retired, slots) * WHOLE / slots;
    return retiring | (WHOLE - retiring) << BACK_END_SHIFT | (WHOLE - retiring) << MEMORY_BOUND_SHIFT;
}
