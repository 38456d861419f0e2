// What the model knows of a block of guest code, worked out once, when QEMU translates it.
#pragma once

#include "qemu/model/shim.h"

enum operation {
    OPERATION_NONE,
    // With accesses that QEMU reports. The first three make exactly one.
    OPERATION_LOAD,
    OPERATION_STORE,
    OPERATION_STREAMING_STORE,
    OPERATION_COMPOUND,
    // With an address that QEMU does not work out.
    OPERATION_FLUSH,
    OPERATION_DEMOTE,
    OPERATION_PREFETCH_L1,
    OPERATION_PREFETCH_L2,
    OPERATION_PREFETCH_TO_OWN,
    OPERATION_FORGET_PAGE,
    // Seen by the model, and carried out by QEMU.
    OPERATION_FENCE,
    OPERATION_PAUSE,
    OPERATION_HALT,
    OPERATION_MWAIT,
    OPERATION_PORT,
    OPERATION_WRITE_CONTROL,
    OPERATION_FLUSH_ALL,
    OPERATION_BIOS_SERVICE,
    // Carried out by the model.
    OPERATION_CPUID,
    OPERATION_RDMSR,
    OPERATION_WRMSR,
    OPERATION_RDPMC,
    OPERATION_RDTSC,
    OPERATION_RDTSCP,
};

enum { NO_REGISTER = 0xFF };

struct memory_operand {
    int32_t displacement;
    uint8_t base, index, scale; // a base of RIP is the next instruction's address
    uint8_t segment;            // FS_BASE, GS_BASE or 0
};

struct instruction {
    uint64_t address;
    uint16_t position; // in its block
    uint8_t length, operation;
    uint8_t size;      // of its access, in bytes
    uint8_t ring;      // as an event select's USR and OS bits
    bool last : 1;     // in its block
    bool modifies : 1; // it stores where it has loaded
    bool locked : 1;
    bool repeatable : 1;   // running it again after its first access changes nothing
    bool overlaps : 1;     // nothing in its loop waits for this load, so its misses overlap
    bool late_address : 1; // the store before it gets its address well after this load does
    bool late_data : 1;    // or its data
    struct memory_operand operand;
};

enum branch { NO_BRANCH, CONDITIONAL_BRANCH, DIRECT_BRANCH, INDIRECT_BRANCH };

struct block {
    uint32_t cycles; // beside the time that its accesses take
    uint16_t length;
    uint16_t cut; // if not zero, it must end before this instruction, whose registers QEMU would not show
    enum branch branch;
    int64_t branch_distance; // from the block's start to the target
    struct instruction instructions[];
};

enum ring { RING_USER = 1, RING_KERNEL = 2 };

// Blocks live for ever.
struct block *code_analyse(const struct qemu_block *translation, enum ring ring);

// Firmware's 16- and 32-bit code gets only CPUID and the MSRs from the model. NULL for any other instruction.
struct instruction *code_analyse_legacy(const struct qemu_instruction *translation);
