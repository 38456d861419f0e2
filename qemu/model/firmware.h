// Lists persistent memory in the BIOS's memory map, as a real board's firmware does and SeaBIOS does not.
#pragma once

#include "qemu/model/cpu.h"

// Before QEMU makes the board: SeaBIOS will list the ranges as reserved.
void firmware_reserve_persistent_memory(void);
// Before each call of the BIOS's system services: gives those entries their true type.
void firmware_mark_persistent_memory(struct cpu *cpu);
