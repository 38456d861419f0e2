#include "qemu/model/shim.h"

#include "qemu/model/qemu_symbols.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

enum { NO_REGISTERS = 0, READS_AND_WRITES = 3 };
enum { DEBUGGER_RAX = 0, DEBUGGER_RIP = 16, DEBUGGER_RFLAGS = 17, DEBUGGER_XMM0 = 49, VECTOR_STRIDE = 64 };
enum { BLOCK_LENGTH_FLAGS = 0x1FF, BLOCK_UNCHAINED = 0x200, MODE_PRIVILEGE = 3, MODE_64_BIT = 1 << 15 };
enum { DIRECTION_FLAG = 1 << 10, CLOCK_BIAS_WORD = 5, SEARCH_LIMIT = 1 << 16 };

// The two stretches of QEMU's CPU object that the shim touches. The self-test finds them.
struct execution_state {
    int32_t index, cluster;
    uint32_t block_flags, halted, may_use_devices;
};

struct x86_state {
    uint64_t registers[GENERAL_REGISTER_COUNT + 1], flags;
    uint64_t lazy_flag_operands[3];
    int32_t lazy_flag_operation, direction;
    uint32_t mode;
};

static struct {
    size_t execution, x86, vectors;
} offsets;
static const struct shim_client *client;

static struct execution_state *execution(struct qemu_cpu *cpu)
{
    return (struct execution_state *)((char *)cpu + offsets.execution);
}

static struct x86_state *x86(struct qemu_cpu *cpu)
{
    return (struct x86_state *)((char *)cpu + offsets.x86);
}

void shim_stop(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_printerr("model: %s\n", g_strdup_vprintf(format, arguments));
    va_end(arguments);
    _exit(EXIT_FAILURE);
}

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    if (!qmp_query_version)
        shim_stop("this QEMU is not supported (%s): the model needs Debian's QEMU 7.2", what);
    const struct qemu_version *version = qmp_query_version(NULL);
    shim_stop("QEMU %ld.%ld.%ld is not supported (%s): the model needs Debian's QEMU 7.2", version->numbers->major,
              version->numbers->minor, version->numbers->micro, what);
}

static size_t find_bytes(struct qemu_cpu *cpu, const void *bytes, size_t size, const char *what)
{
    size_t offset = 0;
    while (offset < SEARCH_LIMIT && memcmp((char *)cpu + offset, bytes, size) != 0)
        offset += sizeof(uint32_t);
    require(offset < SEARCH_LIMIT, what);
    return offset;
}

// Writes a marker through the debugger interface, sees where it lands, and puts the register back.
static size_t find_register(struct qemu_cpu *cpu, int number)
{
    uint8_t marker[16] = "\x5A\xC3\x96\x7E";
    g_autoptr(GByteArray) saved = g_byte_array_new();
    x86_cpu_gdb_read_register(cpu, saved, number);
    x86_cpu_gdb_write_register(cpu, marker, number);
    size_t offset = find_bytes(cpu, marker, sizeof(uint64_t), "a register cannot be found");
    x86_cpu_gdb_write_register(cpu, saved->data, number);
    return offset;
}

static void test_self(struct qemu_cpu *cpu)
{
    require(use_icount == 1, "it must run with -icount shift=0");
    const struct execution_state start = {.cluster = -1, .block_flags = curr_cflags(cpu)};
    offsets.execution = find_bytes(cpu, &start, offsetof(struct execution_state, may_use_devices), "unknown CPU state");
    offsets.x86 = find_register(cpu, DEBUGGER_RAX);
    offsets.vectors = find_register(cpu, DEBUGGER_XMM0);
    require(find_register(cpu, DEBUGGER_RIP) == offsets.x86 + RIP * sizeof(uint64_t) &&
                find_register(cpu, DEBUGGER_RFLAGS) == offsets.x86 + offsetof(struct x86_state, flags) &&
                find_register(cpu, DEBUGGER_XMM0 + 1) == offsets.vectors + VECTOR_STRIDE && x86(cpu)->direction == 1 &&
                execution(cpu)->may_use_devices == 1,
            "its registers are laid out differently");
    uint64_t before = shim_clock(cpu);
    shim_advance_clock(1);
    require(shim_clock(cpu) == before + 1, "its clock cannot be moved");
}

static void on_translation(G_GNUC_UNUSED uint64_t id, struct qemu_block *block)
{
    if (!offsets.x86) {
        test_self(current_cpu);
        client->start();
    }
    client->translate((unsigned)execution(current_cpu)->index, block);
}

static void on_qemu_exit(G_GNUC_UNUSED uint64_t id, G_GNUC_UNUSED void *context)
{
    client->finish();
}

EXPORTED int qemu_plugin_version = 1;
EXPORTED int qemu_plugin_install(uint64_t id, const void *information, int argument_count, char **arguments);

// This runs when the plugin is loaded: later QEMUs refuse version 1 of the interface before they call anything.
__attribute__((constructor)) static void check_version(void)
{
    require(qmp_query_version, "it hides its internals");
    const struct qemu_version *version = qmp_query_version(NULL);
    require(version->numbers->major == 7 && version->numbers->minor == 2, "its internals differ");
#define REQUIRE_SYMBOL(result, name, parameters) require(name, "it lacks " #name);
    QEMU_FUNCTIONS(REQUIRE_SYMBOL)
    require(&current_machine && &use_icount && timers_state, "it hides its variables");
}

int qemu_plugin_install(uint64_t id, G_GNUC_UNUSED const void *information, int argument_count, char **arguments)
{
    client = model_install(argument_count, arguments);
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_atexit_cb(id, on_qemu_exit, NULL);
    return 0;
}

size_t shim_block_length(const struct qemu_block *block)
{
    return qemu_plugin_tb_n_insns(block);
}

struct qemu_instruction *shim_block_instruction(const struct qemu_block *block, size_t index)
{
    return qemu_plugin_tb_get_insn(block, index);
}

const uint8_t *shim_instruction_bytes(const struct qemu_instruction *instruction, size_t *size)
{
    *size = qemu_plugin_insn_size(instruction);
    return qemu_plugin_insn_data(instruction);
}

uint64_t shim_instruction_address(const struct qemu_instruction *instruction)
{
    return qemu_plugin_insn_vaddr(instruction);
}

void shim_before_block(struct qemu_block *block, shim_callback *callback, void *context)
{
    qemu_plugin_register_vcpu_tb_exec_cb(block, callback, NO_REGISTERS, context);
}

void shim_before_instruction(struct qemu_instruction *instruction, shim_callback *callback, void *context)
{
    qemu_plugin_register_vcpu_insn_exec_cb(instruction, callback, NO_REGISTERS, context);
}

void shim_after_access(struct qemu_instruction *instruction, shim_access_callback *callback, void *context)
{
    qemu_plugin_register_vcpu_mem_cb(instruction, callback, NO_REGISTERS, READS_AND_WRITES, context);
}

void shim_translate_again(struct qemu_cpu *cpu)
{
    tb_flush(cpu);
}

void shim_let_tlb_grow(struct qemu_cpu *cpu)
{
    tlb_flush(cpu);
}

bool shim_access_is_store(uint32_t access)
{
    return qemu_plugin_mem_is_store(access);
}

const char *shim_access_device(uint32_t access, uint64_t address)
{
    const struct qemu_memory_place *place = qemu_plugin_get_hwaddr(access, address);
    return place && qemu_plugin_hwaddr_is_io(place) ? qemu_plugin_hwaddr_device_name(place) : NULL;
}

struct qemu_cpu *shim_cpu(unsigned slot)
{
    return qemu_get_cpu((int)slot);
}

uint64_t *shim_registers(struct qemu_cpu *cpu)
{
    return x86(cpu)->registers;
}

uint64_t shim_system_register(struct qemu_cpu *cpu, enum system_register number)
{
    static GByteArray *bytes;
    bytes = bytes ? g_byte_array_set_size(bytes, 0) : g_byte_array_new();
    uint64_t value = 0;
    x86_cpu_gdb_read_register(cpu, bytes, (int)number);
    memcpy(&value, bytes->data, MIN(bytes->len, sizeof value));
    return value;
}

uint64_t shim_flags(struct qemu_cpu *cpu)
{
    struct x86_state *state = x86(cpu);
    return state->flags | cpu_cc_compute_all(state, state->lazy_flag_operation) |
           (state->direction < 0 ? DIRECTION_FLAG : 0);
}

const uint8_t *shim_vector_register(struct qemu_cpu *cpu, unsigned number)
{
    return (const uint8_t *)cpu + offsets.vectors + number * VECTOR_STRIDE;
}

bool shim_runs_64_bit_code(struct qemu_cpu *cpu)
{
    return x86(cpu)->mode & MODE_64_BIT;
}

unsigned shim_privilege_level(struct qemu_cpu *cpu)
{
    return x86(cpu)->mode & MODE_PRIVILEGE;
}

void shim_cpuid(struct qemu_cpu *cpu, uint32_t leaf, uint32_t subleaf, uint32_t result[4])
{
    cpu_x86_cpuid(x86(cpu), leaf, subleaf, &result[0], &result[1], &result[2], &result[3]);
}

bool shim_rewind(struct qemu_cpu *cpu, uintptr_t caller)
{
    return cpu_restore_state(cpu, caller);
}

void shim_resume(struct qemu_cpu *cpu)
{
    cpu_loop_exit_noexc(cpu);
}

void shim_halt(struct qemu_cpu *cpu)
{
    execution(cpu)->halted = 1;
    cpu_exit(cpu);
    cpu_loop_exit_noexc(cpu);
}

void shim_raise(struct qemu_cpu *cpu, int vector)
{
    raise_exception_err_ra(x86(cpu), vector, 0, 0);
}

void shim_limit_blocks(struct qemu_cpu *cpu, unsigned instructions)
{
    execution(cpu)->block_flags |= instructions & BLOCK_LENGTH_FLAGS;
}

void shim_replay_blocks(struct qemu_cpu *cpu)
{
    execution(cpu)->block_flags |= 1 | BLOCK_UNCHAINED;
}

void shim_free_blocks(struct qemu_cpu *cpu)
{
    execution(cpu)->block_flags &= ~(uint32_t)(BLOCK_LENGTH_FLAGS | BLOCK_UNCHAINED);
}

// Under -icount, QEMU lets only certain instructions read its clock or raise an interrupt; and the local APIC that
// answers is that of the current CPU.
struct turn {
    struct qemu_cpu *previous;
    uint32_t could_use_devices;
};

static struct turn begin_turn(struct qemu_cpu *cpu)
{
    struct turn turn = {current_cpu, execution(cpu)->may_use_devices};
    current_cpu = cpu;
    execution(cpu)->may_use_devices = 1;
    return turn;
}

static void end_turn(struct turn turn)
{
    execution(current_cpu)->may_use_devices = turn.could_use_devices;
    current_cpu = turn.previous;
}

void shim_machine_check(struct qemu_cpu *cpu, uint64_t bank_status, uint64_t global_status)
{
    struct turn turn = begin_turn(cpu);
    qemu_mutex_lock_iothread_impl(__FILE__, __LINE__);
    cpu_x86_inject_mce(NULL, cpu, 0, bank_status, global_status, 0, 0, 0);
    qemu_mutex_unlock_iothread();
    end_turn(turn);
}

void shim_read(struct qemu_cpu *cpu, uint64_t address, void *bytes, size_t size)
{
    struct turn turn = begin_turn(cpu);
    cpu_physical_memory_rw(address, bytes, size, false);
    end_turn(turn);
}

void shim_write(struct qemu_cpu *cpu, uint64_t address, const void *bytes, size_t size)
{
    struct turn turn = begin_turn(cpu);
    cpu_physical_memory_rw(address, (void *)bytes, size, true);
    end_turn(turn);
}

uint64_t shim_clock(struct qemu_cpu *cpu)
{
    struct turn turn = begin_turn(cpu);
    int64_t nanoseconds = icount_get();
    end_turn(turn);
    return (uint64_t)nanoseconds;
}

void shim_advance_clock(uint64_t nanoseconds)
{
    __atomic_fetch_add(&timers_state[CLOCK_BIAS_WORD], (int64_t)nanoseconds, __ATOMIC_RELAXED);
}

void shim_patch_firmware(struct qemu_cpu *cpu, uint64_t address, const void *bytes, size_t size)
{
    cpu_memory_rw_debug(cpu, address, (void *)bytes, size, true);
}

void shim_add_to_memory_map(uint64_t base, uint64_t bytes, uint32_t type)
{
    e820_add_entry(base, bytes, type);
}

// QEMU builds the tables anew when firmware first reads them. Its list is searched by ID, so it changes from the end.
void shim_publish_apic_ids(const uint32_t *ids, unsigned count)
{
    for (unsigned index = count; index--;) {
        uint64_t *id = x86_find_cpu_slot(current_machine, index, NULL);
        require(id && *id == index, "its CPUs are numbered differently");
        *id = ids[index];
    }
}
