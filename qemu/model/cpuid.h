// CPUID: the machine's leaves, less the instructions that QEMU lacks. QEMU's hypervisor leaves stay visible.
#pragma once

#include "qemu/model/cpu.h"

struct leaf cpuid_answer(struct cpu *cpu, uint32_t number, uint32_t subleaf);
