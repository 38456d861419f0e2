// The values that go into a record, whatever its format. Faults in them are injected here.
#pragma once

#include "qemu/model/record.h"

struct memory_fields {
    uint64_t address, source, latency;
};

void record_put(struct record *record, uint64_t word);
void record_put_zeros(struct record *record, size_t words);

uint64_t record_ip(const struct cpu *cpu);
uint64_t record_stamp(void);
uint64_t record_retire_latency(const struct cpu *cpu);
struct memory_fields record_memory_fields(const struct cpu *cpu);
// What a record or fragment of that size says its size is.
uint64_t record_stated_size(size_t size);

// RFLAGS, RIP, then the general registers in that order.
void record_put_registers(struct record *record, struct cpu *cpu, const uint8_t order[GENERAL_REGISTER_COUNT]);
// Sixteen bytes of each vector register, from that offset. False if they are all zero.
bool record_put_vectors(struct record *record, struct cpu *cpu, size_t offset);
void record_put_branches(struct record *record, struct cpu *cpu, uint64_t count);
void record_put_counters(struct record *record, const struct cpu *cpu, uint64_t counters, bool metrics);
