#include "qemu/model/record_fields.h"

#include "qemu/model/chance.h"
#include "qemu/model/source.h"

static uint64_t fault_value(enum fault_kind kind)
{
    const struct fault *fault = injected(kind);
    return fault ? fault->values[0] : 0;
}

static bool spoils(enum fault_kind kind, unsigned number)
{
    return injected(kind) && fault_value(kind) == number;
}

void record_put(struct record *record, uint64_t word)
{
    memcpy(record->bytes + record->size, &word, sizeof word);
    record->size += sizeof word;
}

void record_put_zeros(struct record *record, size_t words)
{
    while (words--)
        record_put(record, 0);
}

uint64_t record_ip(const struct cpu *cpu)
{
    return cpu->pmu.sample.ip + fault_value(FAULT_WRONG_IP);
}

uint64_t record_stamp(void)
{
    return injected(FAULT_WRONG_TSC) ? (uint16_t)clock_now : clock_now;
}

uint64_t record_retire_latency(const struct cpu *cpu)
{
    bool reported = cpu->kind->pmu.capabilities & CAPABILITY_RETIRE_LATENCY;
    return reported ? MIN(cpu->pmu.sample.event.instruction_latency, UINT16_MAX) : 0;
}

struct memory_fields record_memory_fields(const struct cpu *cpu)
{
    const struct pmu_design *design = &cpu->kind->pmu;
    const struct event *event = &cpu->pmu.sample.event;
    enum source_detail detail = NO_DETAIL;
    for (uint64_t left = cpu->pmu.sample.counters; left && !detail; left &= left - 1)
        detail = cpu->pmu.counters[__builtin_ctzll(left)].detail;

    struct memory_fields fields = {0};
    // Before Haswell, only the events with a data source give an address.
    if (event->address && (detail || design->format > 1))
        fields.address = event->address + fault_value(FAULT_WRONG_ADDRESS);
    if (detail)
        fields.source = source_word(cpu, event, detail);
    if (detail && design->has_two_latencies)
        fields.latency = MIN(event->instruction_latency, UINT16_MAX) | (uint64_t)MIN(event->latency, UINT16_MAX) << 32;
    else if (detail == LOAD_DETAIL)
        fields.latency = event->instruction_latency;
    return fields;
}

uint64_t record_stated_size(size_t size)
{
    enum { SPOILED_PERCENT = 25, OVERRUNNING_SIZE = 0xFFF0 };
    if (injected(FAULT_ZERO_SIZE) && chance_percent(SPOILED_PERCENT))
        return 0;
    return injected(FAULT_OVERRUN_SIZE) && chance_percent(SPOILED_PERCENT) ? OVERRUNNING_SIZE : size;
}

void record_put_registers(struct record *record, struct cpu *cpu, const uint8_t order[GENERAL_REGISTER_COUNT])
{
    const uint64_t *registers = shim_registers(cpu->qemu);
    // Format 1 has no other instruction pointer for a fault to spoil.
    record_put(record, shim_flags(cpu->qemu));
    record_put(record, registers[RIP] + (cpu->kind->pmu.format == 1 ? fault_value(FAULT_WRONG_IP) : 0));
    for (unsigned i = 0; i < GENERAL_REGISTER_COUNT; i++)
        record_put(record, registers[order[i]] ^ spoils(FAULT_WRONG_REGISTER, order[i]));
}

bool record_put_vectors(struct record *record, struct cpu *cpu, size_t offset)
{
    enum { VECTOR_REGISTERS = 16 };
    bool any = false;
    for (unsigned number = 0; number < VECTOR_REGISTERS; number++) {
        uint64_t lanes[2];
        memcpy(lanes, shim_vector_register(cpu->qemu, number) + offset, sizeof lanes);
        any |= lanes[0] || lanes[1];
        record_put(record, lanes[0] ^ (offset == 0 && spoils(FAULT_WRONG_XMM, number)));
        record_put(record, lanes[1]);
    }
    return any;
}

void record_put_branches(struct record *record, struct cpu *cpu, uint64_t count)
{
    bool exchanged = injected(FAULT_WRONG_LBR);
    for (uint64_t age = 0; age < count; age++) {
        struct branch_record branch = age < cpu->branches.depth ? *branches_entry(cpu, age) : (struct branch_record){0};
        record_put(record, exchanged ? branch.to : branch.from);
        record_put(record, exchanged ? branch.from : branch.to);
        record_put(record, branch.information);
    }
}

void record_put_counters(struct record *record, const struct cpu *cpu, uint64_t counters, bool metrics)
{
    enum { METRICS_PRESENT = 3 };
    record_put(record, counters);
    record_put(record, metrics ? METRICS_PRESENT : 0);
    for (; counters; counters &= counters - 1) {
        uint64_t value = cpu->pmu.counters[__builtin_ctzll(counters)].value;
        record_put(record, (injected(FAULT_WRONG_COUNTER) ? 2 * value : value) & COUNTER_VALUES);
    }
    if (metrics) {
        record_put(record, cpu->pmu.counters[SLOTS_COUNTER].value);
        record_put(record, pmu_metrics(&cpu->pmu));
    }
}
