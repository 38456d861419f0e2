#include "qemu/model/code.h"

#include "qemu/model/dataflow.h"

#include <Zydis/Zydis.h>
#include <glib.h>

enum { BLOCK_LIMIT = 512, LARGEST_ACCESS = 64 };

struct decoded {
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

static enum operation special_operation(const struct decoded *decoded)
{
    switch (decoded->instruction.mnemonic) {
    case ZYDIS_MNEMONIC_CLFLUSH:
    case ZYDIS_MNEMONIC_CLFLUSHOPT:
    case ZYDIS_MNEMONIC_CLWB:
        return OPERATION_FLUSH;
    case ZYDIS_MNEMONIC_CLDEMOTE:
        return OPERATION_DEMOTE;
    case ZYDIS_MNEMONIC_PREFETCHT0:
    case ZYDIS_MNEMONIC_PREFETCHNTA:
        return OPERATION_PREFETCH_L1;
    case ZYDIS_MNEMONIC_PREFETCHT1:
    case ZYDIS_MNEMONIC_PREFETCHT2:
        return OPERATION_PREFETCH_L2;
    case ZYDIS_MNEMONIC_PREFETCHW:
        return OPERATION_PREFETCH_TO_OWN;
    case ZYDIS_MNEMONIC_INVLPG:
        return OPERATION_FORGET_PAGE;
    case ZYDIS_MNEMONIC_MFENCE:
        return OPERATION_FENCE;
    case ZYDIS_MNEMONIC_PAUSE:
        return OPERATION_PAUSE;
    case ZYDIS_MNEMONIC_HLT:
        return OPERATION_HALT;
    case ZYDIS_MNEMONIC_MWAIT:
        return OPERATION_MWAIT;
    case ZYDIS_MNEMONIC_IN:
    case ZYDIS_MNEMONIC_OUT:
        return OPERATION_PORT;
    case ZYDIS_MNEMONIC_WBINVD:
        return OPERATION_FLUSH_ALL;
    case ZYDIS_MNEMONIC_CPUID:
        return OPERATION_CPUID;
    case ZYDIS_MNEMONIC_RDMSR:
        return OPERATION_RDMSR;
    case ZYDIS_MNEMONIC_WRMSR:
        return OPERATION_WRMSR;
    case ZYDIS_MNEMONIC_RDPMC:
        return OPERATION_RDPMC;
    case ZYDIS_MNEMONIC_RDTSC:
        return OPERATION_RDTSC;
    case ZYDIS_MNEMONIC_RDTSCP:
        return OPERATION_RDTSCP;
    case ZYDIS_MNEMONIC_MOV: {
        const ZydisDecodedOperand *target = &decoded->operands[0];
        bool pages = target->type == ZYDIS_OPERAND_TYPE_REGISTER && target->reg.value >= ZYDIS_REGISTER_CR0 &&
                     target->reg.value <= ZYDIS_REGISTER_CR4;
        return pages ? OPERATION_WRITE_CONTROL : OPERATION_NONE;
    }
    default:
        return OPERATION_NONE;
    }
}

static unsigned latency_of(ZydisMnemonic mnemonic)
{
    switch (mnemonic) {
    case ZYDIS_MNEMONIC_IMUL:
    case ZYDIS_MNEMONIC_MUL:
    case ZYDIS_MNEMONIC_POPCNT:
    case ZYDIS_MNEMONIC_CRC32:
        return 3;
    case ZYDIS_MNEMONIC_DIV:
    case ZYDIS_MNEMONIC_IDIV:
        return 18;
    default:
        return 1;
    }
}

static uint8_t register_number(ZydisRegister name)
{
    if (name == ZYDIS_REGISTER_RIP)
        return RIP;
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    return whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15 ? (uint8_t)(whole - ZYDIS_REGISTER_RAX)
                                                                      : NO_REGISTER;
}

static uint32_t register_mask(ZydisRegister name)
{
    uint8_t number = register_number(name);
    return name == ZYDIS_REGISTER_RFLAGS ? 1U << FLAGS_REGISTER : number < GENERAL_REGISTER_COUNT ? 1U << number : 0;
}

static struct memory_operand memory_operand_of(const ZydisDecodedOperandMem *memory)
{
    uint8_t segment = memory->segment == ZYDIS_REGISTER_FS   ? FS_BASE
                      : memory->segment == ZYDIS_REGISTER_GS ? GS_BASE
                                                             : 0;
    return (struct memory_operand){(int32_t)memory->disp.value, register_number(memory->base),
                                   register_number(memory->index), memory->scale, segment};
}

// Returns the number of operands that are accessed in memory.
static unsigned read_operands(const struct decoded *decoded, struct instruction *instruction, struct flow *flow)
{
    unsigned accessed = 0;
    for (unsigned i = 0; i < decoded->instruction.operand_count; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        bool read = operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ;
        bool written = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
            flow->reads |= read ? register_mask(operand->reg.value) : 0;
            flow->writes |= written ? register_mask(operand->reg.value) : 0;
        } else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
            uint32_t registers = register_mask(operand->mem.base) | register_mask(operand->mem.index);
            *(operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN ? &flow->reads : &flow->address_reads) |= registers;
            instruction->operand = memory_operand_of(&operand->mem);
            if (instruction->operation || operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN ||
                decoded->instruction.mnemonic == ZYDIS_MNEMONIC_NOP)
                continue;
            accessed++;
            flow->loads |= read;
            flow->stores |= written;
            instruction->modifies |= read && written;
            instruction->size = (uint8_t)CLAMP(operand->size / 8, 1, LARGEST_ACCESS);
        }
    }
    return accessed;
}

static void classify(const struct decoded *decoded, struct instruction *instruction, struct flow *flow)
{
    ZydisMnemonic mnemonic = decoded->instruction.mnemonic;
    ZydisInstructionCategory category = decoded->instruction.meta.category;
    instruction->operation = (uint8_t)special_operation(decoded);
    *flow = (struct flow){.latency = latency_of(mnemonic)};
    unsigned accessed = read_operands(decoded, instruction, flow);
    if (!accessed)
        return;
    instruction->locked = (decoded->instruction.attributes & ZYDIS_ATTRIB_HAS_LOCK) || mnemonic == ZYDIS_MNEMONIC_XCHG;
    instruction->overlaps = category == ZYDIS_CATEGORY_STRINGOP;
    // QEMU reports a vector in pieces, and a segment load together with its descriptor.
    bool single = accessed == 1 && instruction->size <= sizeof(uint64_t) && category != ZYDIS_CATEGORY_SYSTEM &&
                  decoded->instruction.meta.branch_type != ZYDIS_BRANCH_TYPE_FAR;
    if (!single || instruction->modifies)
        instruction->operation = OPERATION_COMPOUND;
    else if (mnemonic == ZYDIS_MNEMONIC_MOVNTI)
        instruction->operation = OPERATION_STREAMING_STORE;
    else
        instruction->operation = flow->loads ? OPERATION_LOAD : OPERATION_STORE;
    instruction->repeatable = accessed == 1 && (single || category == ZYDIS_CATEGORY_DATAXFER);
}

static void note_branch(const struct decoded *decoded, const struct instruction *instruction, struct block *block)
{
    ZydisInstructionCategory category = decoded->instruction.meta.category;
    block->branch = NO_BRANCH;
    if (category != ZYDIS_CATEGORY_COND_BR && category != ZYDIS_CATEGORY_UNCOND_BR && category != ZYDIS_CATEGORY_CALL &&
        category != ZYDIS_CATEGORY_RET)
        return;
    block->branch = !decoded->instruction.raw.imm[0].is_relative ? INDIRECT_BRANCH
                    : category == ZYDIS_CATEGORY_COND_BR         ? CONDITIONAL_BRANCH
                                                                 : DIRECT_BRANCH;
    block->branch_distance = (int64_t)(instruction->address + instruction->length - block->instructions[0].address) +
                             decoded->instruction.raw.imm[0].value.s;
}

struct block *code_analyse(const struct qemu_block *translation, enum ring ring)
{
    static struct flow flows[BLOCK_LIMIT];
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    uint16_t length = (uint16_t)MIN(shim_block_length(translation), BLOCK_LIMIT);
    struct block *block = g_malloc0(sizeof *block + length * sizeof block->instructions[0]);
    for (uint16_t i = 0; i < length; i++) {
        const struct qemu_instruction *source = shim_block_instruction(translation, i);
        struct instruction *instruction = &block->instructions[i];
        size_t size;
        const uint8_t *bytes = shim_instruction_bytes(source, &size);
        *instruction = (struct instruction){
            .address = shim_instruction_address(source), .position = i, .length = (uint8_t)size, .ring = (uint8_t)ring};
        struct decoded decoded;
        flows[i] = (struct flow){0};
        if (ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes, size, &decoded.instruction, decoded.operands))) {
            classify(&decoded, instruction, &flows[i]);
            note_branch(&decoded, instruction, block);
        } else if (i && i + 1U == length) {
            break; // QEMU lists the start of an instruction that it has left to the next page's block
        }
        block->length++;
    }
    block->instructions[block->length - 1].last = true;
    dataflow_analyse(block, flows);
    return block;
}

struct instruction *code_analyse_legacy(const struct qemu_instruction *translation)
{
    static const struct {
        uint8_t opcode[2], operation;
    } forms[] = {{{0x0F, 0x22}, OPERATION_WRITE_CONTROL},
                 {{0x0F, 0x30}, OPERATION_WRMSR},
                 {{0x0F, 0x32}, OPERATION_RDMSR},
                 {{0x0F, 0xA2}, OPERATION_CPUID},
                 {{0xCD, 0x15}, OPERATION_BIOS_SERVICE}};
    size_t size, i = 0;
    const uint8_t *bytes = shim_instruction_bytes(translation, &size);
    while (i < G_N_ELEMENTS(forms) && (size < 2 || memcmp(bytes, forms[i].opcode, 2) != 0))
        i++;
    if (i == G_N_ELEMENTS(forms))
        return NULL;
    struct instruction instruction = {.length = (uint8_t)size, .operation = forms[i].operation, .ring = RING_KERNEL};
    return g_memdup2(&instruction, sizeof instruction);
}
