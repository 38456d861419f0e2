// The DS area: SDM vol. 3B, "Debug Store (DS) Mechanism". Architectural PEBS: Linux's msr-index.h and ds.c.
#include "qemu/model/pebs.h"

#include "qemu/model/memory.h"
#include "qemu/model/record.h"

#include <errno.h>
#include <stdio.h>

enum { DS_BASE = 0x20, DS_INDEX = 0x28, DS_RELOADS = 0x40, FEW_RELOADS = 8, MANY_RELOADS = 32, ASSIST_CYCLES = 500 };
enum { INDEX_OFFSET = 0x7FFFFF0, INDEX_THRESHOLD_SHIFT = 36, THRESHOLD_UNIT = 16, BASE_ORDER = 0xF };
#define INDEX_FULL   BIT(31)
#define INDEX_ENABLE BIT(32)

static uint64_t record_count;
static FILE *copy;

uint64_t pebs_record_count(void)
{
    return record_count;
}

void pebs_copy_records(const char *path)
{
    copy = fopen(path, "we");
    if (!copy)
        shim_stop("%s: %s", path, g_strerror(errno));
}

void pebs_trigger(struct cpu *cpu, unsigned counter, const struct event *event)
{
    struct sample *sample = &cpu->pmu.sample;
    if (sample->counters && sample->event.instruction != event->instruction)
        pebs_write(cpu);
    cpu->pmu.counters[counter].armed = false;
    if (injected(FAULT_NO_RECORD))
        return;
    if (!sample->counters || cpu->pmu.counters[counter].detail)
        *sample = (struct sample){sample->counters, *event, cpu_address_of(cpu, event->instruction)};
    sample->counters |= BIT(counter);
    cpu->attention |= ATTENTION_RECORD;
}

bool pebs_needs_registers(const struct cpu *cpu)
{
    return record_holds_registers(cpu);
}

// The assist goes through the caches like any other access.
static void move_physical(struct cpu *cpu, uint64_t address, void *bytes, size_t size, enum intent intent)
{
    if (intent == INTENT_OWN)
        shim_write(cpu->qemu, address, bytes, size);
    else
        shim_read(cpu->qemu, address, bytes, size);
    for (uint32_t line = line_of(address); line <= line_of(address + size - 1); line++)
        if (memory_range_at(line_address(line)))
            core_request(cpu->core, line, intent);
}

// The assist can take no fault and set no accessed or dirty bit. False if a page needs that.
static bool move_linear(struct cpu *cpu, uint64_t address, void *bytes, size_t size, enum intent intent)
{
    for (size_t done = 0, piece; done < size; done += piece) {
        struct mapping mapping = paging_walk(&cpu->tlb, address + done);
        if (!mapping.accessed_and_dirty)
            return false;
        piece = MIN(size - done, PAGE_BYTES - (address + done) % PAGE_BYTES);
        move_physical(cpu, address + done - mapping.address + mapping.physical, (char *)bytes + done, piece, intent);
    }
    return true;
}

static void note_written(struct cpu *cpu, const struct record *record)
{
    if (copy && fwrite(record->bytes, record->size, 1, copy) != 1)
        shim_stop("the records cannot be copied: %s", g_strerror(errno));
    record_count++;
    const struct fault *exception = injected(FAULT_EXCEPTION), *machine_check = injected(FAULT_MACHINE_CHECK);
    if (exception && exception->values[0] == record_count)
        cpu->attention |= ATTENTION_EXCEPTION;
    if (machine_check && machine_check->values[0] == record_count)
        cpu->attention |= ATTENTION_MACHINE_CHECK;
}

// A full buffer takes no more records, and does not wrap.
static bool fits(const struct record *record, uint64_t index, uint64_t end)
{
    return injected(FAULT_BUFFER_OVERRUN) ? index <= end : index + record->size <= end;
}

enum stored { LOST, STORED_OR_SKIPPED, PAST_THRESHOLD };

static enum stored store_in_debug_store(struct cpu *cpu, struct record *record)
{
    struct {
        uint64_t base, index, maximum, threshold;
    } buffer;
    uint64_t area = cpu->pmu.debug_store;
    if (!move_linear(cpu, area + DS_BASE, &buffer, sizeof buffer, INTENT_READ))
        return LOST;
    if (buffer.index < buffer.base || !fits(record, buffer.index, buffer.maximum))
        return STORED_OR_SKIPPED;
    if (!move_linear(cpu, buffer.index, record->bytes, record->size, INTENT_OWN))
        return LOST;
    note_written(cpu, record);
    buffer.index += record->size;
    move_linear(cpu, area + DS_INDEX, &buffer.index, sizeof buffer.index, INTENT_OWN);
    if (buffer.index < buffer.threshold)
        return STORED_OR_SKIPPED;
    cpu->pmu.global_status |= STATUS_DS_THRESHOLD;
    return PAST_THRESHOLD;
}

static enum stored store_architecturally(struct cpu *cpu, struct record *record)
{
    struct pmu *pmu = &cpu->pmu;
    uint64_t offset = pmu->pebs_index & INDEX_OFFSET, capacity = (uint64_t)PAGE_BYTES << (pmu->pebs_base & BASE_ORDER);
    if ((pmu->pebs_index & INDEX_FULL) || !fits(record, offset, capacity)) {
        pmu->pebs_index |= INDEX_FULL;
        return STORED_OR_SKIPPED;
    }
    move_physical(cpu, pmu->pebs_base / PAGE_BYTES * PAGE_BYTES + offset, record->bytes, record->size, INTENT_OWN);
    note_written(cpu, record);
    pmu->pebs_index += record->size;
    uint64_t threshold = (pmu->pebs_index >> INDEX_THRESHOLD_SHIFT) * THRESHOLD_UNIT;
    if (!(pmu->pebs_index & INDEX_ENABLE) || offset + record->size < threshold)
        return STORED_OR_SKIPPED;
    pmu->global_status |= STATUS_ARCHITECTURAL_THRESHOLD;
    return PAST_THRESHOLD;
}

static void reload(struct cpu *cpu, unsigned index)
{
    struct counter *counter = &cpu->pmu.counters[index];
    unsigned format = cpu->kind->pmu.format, slot = index;
    if (index >= FIRST_FIXED_COUNTER)
        slot = index - FIRST_FIXED_COUNTER + (format >= 5 ? MANY_RELOADS : FEW_RELOADS);
    if (format == FORMAT_ARCHITECTURAL)
        counter->value = counter->pebs_config | ~(uint64_t)UINT32_MAX;
    else
        move_linear(cpu, cpu->pmu.debug_store + DS_RELOADS + slot * sizeof(uint64_t), &counter->value,
                    sizeof counter->value, INTENT_READ);
    counter->value &= COUNTER_VALUES;
    counter->period = BIT(COUNTER_WIDTH) - counter->value;
    cpu->pmu.global_status &= ~BIT(index);
}

void pebs_write(struct cpu *cpu)
{
    uint64_t counters = cpu->pmu.sample.counters;
    if (!counters)
        return;
    struct record record;
    record_build(cpu, &record);
    cpu->pmu.sample.counters = 0;
    cpu->attention &= ~(unsigned)ATTENTION_RECORD;
    clock_now += ASSIST_CYCLES;
    enum stored stored = cpu->kind->pmu.format == FORMAT_ARCHITECTURAL ? store_architecturally(cpu, &record)
                                                                       : store_in_debug_store(cpu, &record);
    bool interrupts = stored == PAST_THRESHOLD;
    for (; counters && stored != LOST; counters &= counters - 1) {
        unsigned index = (unsigned)__builtin_ctzll(counters);
        reload(cpu, index);
        interrupts |= cpu->pmu.counters[index].interrupts;
    }
    if (interrupts)
        pmu_interrupt(cpu);
}
