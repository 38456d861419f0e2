#include "qemu/model/access.h"

#include "qemu/model/apic.h"
#include "qemu/model/chance.h"
#include "qemu/model/hazards.h"
#include "qemu/model/memory.h"
#include "qemu/model/pebs.h"
#include "qemu/model/uncore.h"

enum {
    LOADS_A_TAG = 100,
    OVERLAPPED_MISSES = 8,
    STORE_BUFFER_CYCLES = 48, // for so long a store can forward to a load, or block it
    WALK_CYCLES = 30,
    SPLIT_CYCLES = 6,
    BLOCK_CYCLES = 12,
    LOCK_CYCLES = 18,
    BLOCKED_PERCENT = 85, // of the loads that could be: the store may be through by then
    OUTLIER_PERCENT = 1,
    LONGEST_OUTLIER = 2000,
};

uint64_t access_count;

// One access on its way.
struct access {
    struct event event;
    uint32_t occurrences; // a bit for each, beside the load or store itself
};

// QEMU reports an access after it has happened, and `report` lets the shim ask which device it reached.
static struct outcome reach_uncached(struct cpu *cpu, const struct event *event, uint64_t physical, uint32_t report)
{
    struct outcome outcome = memory_read_uncached(cpu->core->module, physical);
    if (outcome.place != PLACE_MMIO)
        return outcome;
    apic_check_device_access(physical);
    clock_synchronise(cpu->qemu);
    const uint64_t *watched = cpu->pmu.watched;
    if (!shim_access_is_store(report) && (watched[OCCURRENCE_LOAD] || watched[OCCURRENCE_TAGGED_LOAD])) {
        const char *device = shim_access_device(report, event->address);
        if (device)
            hazards_check_device_read(device, physical, event->instruction->size);
    }
    return outcome;
}

// The prefetcher takes a loaded quadword for an address, if the TLB knows it.
static void follow_pointer(struct cpu *cpu, uint64_t physical)
{
    uint64_t pointer;
    struct translation target;
    shim_read(cpu->qemu, physical, &pointer, sizeof pointer);
    if (tlb_peek(&cpu->tlb, pointer, &target) && !target.uncached)
        core_prefetch_to_l2(cpu->core, line_of(target.physical), WAY_PREFETCHED);
}

static void train_prefetchers(struct cpu *cpu, const struct instruction *instruction, uint64_t physical,
                              enum place place)
{
    prefetchers_train(cpu->core, instruction->address, line_of(physical), place);
    if (cpu->core->prefetchers.running >> PREFETCHER_POINTER & 1 && instruction->operation == OPERATION_LOAD &&
        instruction->size == sizeof(uint64_t) && physical % sizeof(uint64_t) == 0 && place >= PLACE_L2)
        follow_pointer(cpu, physical);
}

static void reach_second_line(struct cpu *cpu, struct access *access, enum intent intent)
{
    struct event *event = &access->event;
    struct translation second = tlb_translate(&cpu->tlb, event->address + event->instruction->size - 1);
    if (second.uncached)
        return;
    struct outcome outcome = core_request(cpu->core, line_of(second.physical), intent);
    event->latency = MAX(event->latency, outcome.latency) + SPLIT_CYCLES;
}

static inline __attribute__((always_inline)) void reach(struct cpu *cpu, struct access *access, bool is_store,
                                                        uint32_t report)
{
    struct event *event = &access->event;
    const struct instruction *instruction = event->instruction;
    enum intent intent = is_store || instruction->modifies ? INTENT_OWN : INTENT_READ;
    access_count++;
    struct translation translation = tlb_translate(&cpu->tlb, event->address);
    struct outcome outcome = translation.uncached ? reach_uncached(cpu, event, translation.physical, report)
                                                  : core_request(cpu->core, line_of(translation.physical), intent);
    event->place = outcome.place;
    event->region = outcome.region;
    event->latency = outcome.latency;
    if (event->address % LINE_BYTES + instruction->size > LINE_BYTES) {
        access->occurrences |= 1U << (is_store ? OCCURRENCE_SPLIT_STORE : OCCURRENCE_SPLIT_LOAD);
        reach_second_line(cpu, access, intent);
    }
    event->instruction_latency = event->latency;
    if (translation.walk) {
        enum occurrence small = is_store ? OCCURRENCE_STORE_WALK_4K : OCCURRENCE_LOAD_WALK_4K;
        access->occurrences |= 1U << (small + (translation.walk == LARGE_PAGE_WALK));
        event->flags |= 1U << FLAG_STLB_MISS;
        event->instruction_latency += WALK_CYCLES;
    }
    if (event->place < PLACE_FILL_BUFFER)
        return;
    if (event->place >= PLACE_L2)
        access->occurrences |= 1U << (intent == INTENT_OWN ? OCCURRENCE_RFO : OCCURRENCE_READ);
    if (cpu->core->prefetchers.running && !translation.uncached)
        train_prefetchers(cpu, instruction, translation.physical, event->place);
}

static bool ranges_meet(uint64_t first, unsigned first_size, uint64_t second, unsigned second_size)
{
    return first < second + second_size && second < first + first_size;
}

// Without SSBD, a load passes a store whose address is late, unless it has been seen to depend on it.
static enum occurrence find_block(const struct cpu *cpu, const struct event *event)
{
    enum { SSBD = 4 };
    uint64_t store = cpu->last_store.address, load = event->address;
    unsigned store_size = cpu->last_store.size, load_size = event->instruction->size;
    bool depends = ranges_meet(store, store_size, load, load_size);
    if (event->instruction->late_address && (depends || (msr_plain_value(cpu, MSR_SPECULATION_CONTROL) & SSBD)))
        return OCCURRENCE_ADDRESS_BLOCK;
    if (!depends)
        return ranges_meet(store % PAGE_BYTES, store_size, load % PAGE_BYTES, load_size) ? OCCURRENCE_ALIAS_BLOCK
                                                                                         : OCCURRENCE_LOAD;
    if (load < store || load + load_size > store + store_size)
        return OCCURRENCE_FORWARD_BLOCK;
    return event->instruction->late_data ? OCCURRENCE_DATA_BLOCK : OCCURRENCE_LOAD;
}

static void wait_for_store(const struct cpu *cpu, struct access *access)
{
    enum occurrence block = find_block(cpu, &access->event);
    if (block == OCCURRENCE_LOAD || !chance_percent(BLOCKED_PERCENT))
        return;
    access->occurrences |= 1U << block;
    bool on_data = block == OCCURRENCE_FORWARD_BLOCK || block == OCCURRENCE_DATA_BLOCK;
    access->event.flags |= 1U << (on_data ? FLAG_DATA_BLOCK : FLAG_ADDRESS_BLOCK);
    access->event.instruction_latency += BLOCK_CYCLES;
}

// Hardware follows one load at a time, picked at random, and counts it if it is slower than the threshold.
static void tag(struct cpu *cpu, struct event event)
{
    cpu->pmu.loads_to_tag = 1 + chance_below(2 * LOADS_A_TAG - 1);
    unsigned delay = chance_below(chance_percent(OUTLIER_PERCENT) ? LONGEST_OUTLIER : event.latency / 8 + 1);
    event.latency += delay;
    event.instruction_latency += delay + cpu->kind->dispatch_latency;
    if (event.instruction_latency > cpu->pmu.latency_threshold)
        pmu_count(cpu, OCCURRENCE_TAGGED_LOAD, &event, 1);
}

static inline __attribute__((always_inline)) void count(struct cpu *cpu, const struct access *access,
                                                        enum occurrence itself)
{
    struct pmu *pmu = &cpu->pmu;
    for (uint32_t left = access->occurrences | 1U << itself; left; left &= left - 1) {
        enum occurrence occurrence = (enum occurrence)__builtin_ctz(left);
        if (pmu->watched[occurrence] & place_bit(access->event.place))
            pmu_count(cpu, occurrence, &access->event, 1);
    }
    if (itself == OCCURRENCE_LOAD && pmu->watched[OCCURRENCE_TAGGED_LOAD] && --pmu->loads_to_tag == 0)
        tag(cpu, access->event);
}

static inline __attribute__((always_inline)) void load(struct cpu *cpu, const struct instruction *instruction,
                                                       uint64_t address, uint32_t report)
{
    struct access access = {.event = {.instruction = instruction, .address = address}};
    reach(cpu, &access, false, report);
    if (clock_now < cpu->last_store.until)
        wait_for_store(cpu, &access);
    if (instruction->locked) {
        access.occurrences |= 1U << OCCURRENCE_LOCKED_LOAD;
        access.event.flags |= 1U << FLAG_LOCKED;
        access.event.instruction_latency += LOCK_CYCLES;
    }
    unsigned cycles = access.event.instruction_latency;
    if (instruction->overlaps && access.event.place < PLACE_UNCACHED)
        cycles = access.event.place == PLACE_FILL_BUFFER ? 0 : cycles / OVERLAPPED_MISSES;
    clock_now += cycles;
    if (cpu->pmu.counting)
        count(cpu, &access, OCCURRENCE_LOAD);
}

// A store holds up nothing but a fence, and those behind it in the store buffer.
static inline __attribute__((always_inline)) void store(struct cpu *cpu, const struct instruction *instruction,
                                                        uint64_t address, uint32_t report)
{
    struct access access = {.event = {.instruction = instruction, .address = address}};
    reach(cpu, &access, true, report);
    access.event.flags |= (unsigned)instruction->locked << FLAG_LOCKED;
    cpu->stores_done_at = clock_now + access.event.instruction_latency;
    if (access.event.place >= PLACE_L2)
        clock_now += access.event.latency / (access.event.place < PLACE_UNCACHED ? OVERLAPPED_MISSES : 1);
    cpu->last_store.address = address;
    cpu->last_store.size = instruction->size;
    cpu->last_store.until = instruction->locked ? 0 : clock_now + STORE_BUFFER_CYCLES;
    if (cpu->pmu.counting)
        count(cpu, &access, OCCURRENCE_STORE);
}

// QEMU reports a load before it writes the destination, and shows registers only between blocks. So for a record
// with registers the instruction runs again, as a block of its own that the model does not watch.
static void finish_sample(struct cpu *cpu, const struct instruction *instruction, bool may_repeat, uintptr_t caller)
{
    pmu_retire(cpu, instruction);
    if (!pebs_needs_registers(cpu)) {
        pebs_write(cpu);
    } else if (may_repeat && !instruction->last && cpu->pmu.sample.event.place != PLACE_MMIO &&
               shim_rewind(cpu->qemu, caller)) {
        cpu->pmu.block = NULL;
        cpu->replaying = true;
        shim_replay_blocks(cpu->qemu);
        shim_resume(cpu->qemu);
    }
}

void access_on_load(unsigned slot, uint32_t report, uint64_t address, void *context)
{
    struct cpu *cpu = cpu_in_slot[slot];
    const struct instruction *instruction = context;
    load(cpu, instruction, address, report);
    if (cpu->attention & ATTENTION_RECORD)
        finish_sample(cpu, instruction, instruction->repeatable, SHIM_CALLER);
}

void access_on_store(unsigned slot, uint32_t report, uint64_t address, void *context)
{
    struct cpu *cpu = cpu_in_slot[slot];
    const struct instruction *instruction = context;
    store(cpu, instruction, address, report);
    if (cpu->attention & ATTENTION_RECORD)
        finish_sample(cpu, instruction, instruction->repeatable, SHIM_CALLER);
}

// The first piece that QEMU reports stands for the whole operand, and for both halves of a read-modify-write.
void access_on_other(unsigned slot, uint32_t report, uint64_t address, void *context)
{
    struct cpu *cpu = cpu_in_slot[slot];
    const struct instruction *instruction = context;
    bool is_store = shim_access_is_store(report);
    uint64_t offset = address - cpu->compound.address;
    if (cpu->compound.instruction == instruction && offset < instruction->size &&
        (offset || (is_store && instruction->modifies)))
        return;
    cpu->compound.instruction = instruction;
    cpu->compound.address = address;
    if (!is_store)
        load(cpu, instruction, address, report);
    if (is_store || instruction->modifies)
        store(cpu, instruction, address, report);
    struct translation written;
    if (instruction->operation == OPERATION_STREAMING_STORE && tlb_peek(&cpu->tlb, address, &written) &&
        !written.uncached)
        uncore_flush(line_of(written.physical));
    if (cpu->attention & ATTENTION_RECORD)
        finish_sample(cpu, instruction, instruction->repeatable, SHIM_CALLER);
}

static uint64_t operand_address(struct cpu *cpu, const struct instruction *instruction)
{
    const struct memory_operand *operand = &instruction->operand;
    const uint64_t *registers = shim_registers(cpu->qemu);
    uint64_t address = (uint64_t)(int64_t)operand->displacement;
    if (operand->base != NO_REGISTER)
        address +=
            operand->base == RIP ? cpu_address_of(cpu, instruction) + instruction->length : registers[operand->base];
    if (operand->index != NO_REGISTER)
        address += registers[operand->index] * operand->scale;
    return address + (operand->segment ? shim_system_register(cpu->qemu, operand->segment) : 0);
}

void access_on_hint(unsigned slot, void *context)
{
    enum { FLUSH_CYCLES = 12 };
    struct cpu *cpu = cpu_in_slot[slot];
    const struct instruction *instruction = context;
    uint64_t address = operand_address(cpu, instruction);
    if (instruction->operation == OPERATION_FORGET_PAGE) {
        tlb_forget_page(&cpu->tlb, address);
        return;
    }
    access_count++;
    struct translation translation = tlb_translate(&cpu->tlb, address);
    uint32_t line = line_of(translation.physical);
    if (translation.uncached)
        return;
    if (instruction->operation == OPERATION_FLUSH) {
        uncore_flush(line);
        clock_now += FLUSH_CYCLES;
    } else if (instruction->operation == OPERATION_DEMOTE) {
        core_demote(cpu->core, line);
    } else {
        if (instruction->operation == OPERATION_PREFETCH_L2)
            core_prefetch_to_l2(cpu->core, line, 0);
        else
            core_request(cpu->core, line, instruction->operation == OPERATION_PREFETCH_L1 ? INTENT_READ : INTENT_OWN);
        if (cpu->pmu.watched[OCCURRENCE_SOFTWARE_PREFETCH])
            pmu_count(cpu, OCCURRENCE_SOFTWARE_PREFETCH, &(struct event){instruction, address, .place = PLACE_L1}, 1);
    }
}
