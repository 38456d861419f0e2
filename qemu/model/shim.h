// Everything that the model needs of QEMU: its plugin interface, and internals that the interface lacks. All of it
// runs on QEMU's one processor thread.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct qemu_cpu;
struct qemu_block;
struct qemu_instruction;

// In the order of their encodings.
enum general_register { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, GENERAL_REGISTER_COUNT = 16, RIP = 16 };
// As QEMU's debugger interface numbers them.
enum system_register { FS_BASE = 24, GS_BASE = 25, CR3 = 29, CR4 = 30 };

// The return address of a callback, by which QEMU finds the guest's instruction.
#define SHIM_CALLER ((uintptr_t)__builtin_return_address(0))

// QEMU knows a CPU by its slot, which is also the ID of its xAPIC.
typedef void shim_callback(unsigned slot, void *context);
typedef void shim_access_callback(unsigned slot, uint32_t access, uint64_t address, void *context);

struct shim_client {
    void (*start)(void); // before the first instruction, once QEMU has passed the self-test
    void (*translate)(unsigned slot, struct qemu_block *block);
    void (*finish)(void);
};

// The model provides this. QEMU calls it, through the shim, with the plugin's arguments.
const struct shim_client *model_install(int argument_count, char **arguments);

// Ends QEMU with a message.
_Noreturn void shim_stop(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Translation
size_t shim_block_length(const struct qemu_block *block);
struct qemu_instruction *shim_block_instruction(const struct qemu_block *block, size_t index);
const uint8_t *shim_instruction_bytes(const struct qemu_instruction *instruction, size_t *size);
uint64_t shim_instruction_address(const struct qemu_instruction *instruction);
void shim_before_block(struct qemu_block *block, shim_callback *callback, void *context);
void shim_before_instruction(struct qemu_instruction *instruction, shim_callback *callback, void *context);
void shim_after_access(struct qemu_instruction *instruction, shim_access_callback *callback, void *context);
void shim_translate_again(struct qemu_cpu *cpu);

// QEMU's own TLB starts small, and grows only when it is flushed while crowded. The guest sees nothing of this.
void shim_let_tlb_grow(struct qemu_cpu *cpu);

bool shim_access_is_store(uint32_t access);
// The name of the device that an access has just reached; NULL for memory of any sort.
const char *shim_access_device(uint32_t access, uint64_t address);

// Registers. They are current at the start of a block, at an access, and before an instruction that QEMU carries out
// in a helper function; RFLAGS only at the start of a block, and RIP only as to its page.
struct qemu_cpu *shim_cpu(unsigned slot);
uint64_t *shim_registers(struct qemu_cpu *cpu);
uint64_t shim_system_register(struct qemu_cpu *cpu, enum system_register number);
uint64_t shim_flags(struct qemu_cpu *cpu);
const uint8_t *shim_vector_register(struct qemu_cpu *cpu, unsigned number);
bool shim_runs_64_bit_code(struct qemu_cpu *cpu);
unsigned shim_privilege_level(struct qemu_cpu *cpu);
void shim_cpuid(struct qemu_cpu *cpu, uint32_t leaf, uint32_t subleaf, uint32_t result[4]);

// Control. shim_rewind() undoes the block from the calling instruction on, and fails if a helper function made the
// access. After it, the callback must leave by shim_resume(), shim_halt() or shim_raise().
bool shim_rewind(struct qemu_cpu *cpu, uintptr_t caller);
_Noreturn void shim_resume(struct qemu_cpu *cpu);
_Noreturn void shim_halt(struct qemu_cpu *cpu);
_Noreturn void shim_raise(struct qemu_cpu *cpu, int vector);
void shim_machine_check(struct qemu_cpu *cpu, uint64_t bank_status, uint64_t global_status);

// These shape the blocks that the CPU enters from now on. A replay is one instruction, in a translation of its own.
void shim_limit_blocks(struct qemu_cpu *cpu, unsigned instructions);
void shim_replay_blocks(struct qemu_cpu *cpu);
void shim_free_blocks(struct qemu_cpu *cpu);

// Physical memory and devices, as that CPU sees them.
void shim_read(struct qemu_cpu *cpu, uint64_t address, void *bytes, size_t size);
void shim_write(struct qemu_cpu *cpu, uint64_t address, const void *bytes, size_t size);

// The clock of QEMU's timers and devices, in nanoseconds.
uint64_t shim_clock(struct qemu_cpu *cpu);
void shim_advance_clock(uint64_t nanoseconds);

// Writes to firmware's own memory, though it be read-only by now. Paging must be off.
void shim_patch_firmware(struct qemu_cpu *cpu, uint64_t address, const void *bytes, size_t size);
// Adds to what QEMU tells firmware. Only before the board is made.
void shim_add_to_memory_map(uint64_t base, uint64_t bytes, uint32_t type);

// The APIC IDs that ACPI tables will list for the first slots, ascending.
void shim_publish_apic_ids(const uint32_t *ids, unsigned count);
