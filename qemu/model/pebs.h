// From an armed counter to a record in the buffer.
#pragma once

#include "qemu/model/cpu.h"

// The event is the one to record. The record waits until pebs_write().
void pebs_trigger(struct cpu *cpu, unsigned counter, const struct event *event);
// Whether the waiting record holds state that is right only once its instruction has finished.
bool pebs_needs_registers(const struct cpu *cpu);
// Writes the waiting record, if there is one.
void pebs_write(struct cpu *cpu);

uint64_t pebs_record_count(void);
// Copies every byte that goes into a buffer to that file.
void pebs_copy_records(const char *path);
