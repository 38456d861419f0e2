// What the shim calls in QEMU 7.2. Debian ships no header for any of it. Each symbol is weak, so that another QEMU
// can load the plugin and be told by name that it is not supported.
#pragma once

#include "qemu/model/shim.h"

#include <glib.h>

struct qemu_version {
    const struct {
        int64_t major, minor, micro;
    } * numbers;
};

struct qemu_memory_place;

// X(result, name, parameters)
#define QEMU_FUNCTIONS(X)                                                                                              \
    X(void, qemu_plugin_register_vcpu_tb_trans_cb, (uint64_t, void (*)(uint64_t, struct qemu_block *)))                \
    X(void, qemu_plugin_register_atexit_cb, (uint64_t, void (*)(uint64_t, void *), void *))                            \
    X(void, qemu_plugin_register_vcpu_tb_exec_cb, (struct qemu_block *, shim_callback *, int, void *))                 \
    X(void, qemu_plugin_register_vcpu_insn_exec_cb, (struct qemu_instruction *, shim_callback *, int, void *))         \
    X(void, qemu_plugin_register_vcpu_mem_cb, (struct qemu_instruction *, shim_access_callback *, int, int, void *))   \
    X(size_t, qemu_plugin_tb_n_insns, (const struct qemu_block *))                                                     \
    X(struct qemu_instruction *, qemu_plugin_tb_get_insn, (const struct qemu_block *, size_t))                         \
    X(const uint8_t *, qemu_plugin_insn_data, (const struct qemu_instruction *))                                       \
    X(size_t, qemu_plugin_insn_size, (const struct qemu_instruction *))                                                \
    X(uint64_t, qemu_plugin_insn_vaddr, (const struct qemu_instruction *))                                             \
    X(bool, qemu_plugin_mem_is_store, (uint32_t))                                                                      \
    X(struct qemu_memory_place *, qemu_plugin_get_hwaddr, (uint32_t, uint64_t))                                        \
    X(bool, qemu_plugin_hwaddr_is_io, (const struct qemu_memory_place *))                                              \
    X(const char *, qemu_plugin_hwaddr_device_name, (const struct qemu_memory_place *))                                \
    X(struct qemu_version *, qmp_query_version, (void *))                                                              \
    X(struct qemu_cpu *, qemu_get_cpu, (int))                                                                          \
    X(int, x86_cpu_gdb_read_register, (struct qemu_cpu *, GByteArray *, int))                                          \
    X(int, x86_cpu_gdb_write_register, (struct qemu_cpu *, uint8_t *, int))                                            \
    X(uint32_t, cpu_cc_compute_all, (void *, int))                                                                     \
    X(void, cpu_x86_cpuid, (void *, uint32_t, uint32_t, uint32_t *, uint32_t *, uint32_t *, uint32_t *))               \
    X(uint32_t, curr_cflags, (struct qemu_cpu *))                                                                      \
    X(bool, cpu_restore_state, (struct qemu_cpu *, uintptr_t))                                                         \
    X(_Noreturn void, cpu_loop_exit_noexc, (struct qemu_cpu *))                                                        \
    X(void, cpu_exit, (struct qemu_cpu *))                                                                             \
    X(_Noreturn void, raise_exception_err_ra, (void *, int, int, uintptr_t))                                           \
    X(void, cpu_x86_inject_mce, (void *, struct qemu_cpu *, int, uint64_t, uint64_t, uint64_t, uint64_t, int))         \
    X(void, qemu_mutex_lock_iothread_impl, (const char *, int))                                                        \
    X(void, qemu_mutex_unlock_iothread, (void))                                                                        \
    X(void, tlb_flush, (struct qemu_cpu *))                                                                            \
    X(void, tb_flush, (struct qemu_cpu *))                                                                             \
    X(void, cpu_physical_memory_rw, (uint64_t, void *, uint64_t, bool))                                                \
    X(int, cpu_memory_rw_debug, (struct qemu_cpu *, uint64_t, void *, size_t, bool))                                   \
    X(int, e820_add_entry, (uint64_t, uint64_t, uint32_t))                                                             \
    X(int64_t, icount_get, (void))                                                                                     \
    X(uint64_t *, x86_find_cpu_slot, (void *, uint32_t, int *))

#define DECLARE_WEAK(result, name, parameters) __attribute__((weak)) result name parameters;
QEMU_FUNCTIONS(DECLARE_WEAK)

__attribute__((weak)) extern _Thread_local struct qemu_cpu *current_cpu;
__attribute__((weak)) extern void *current_machine;
__attribute__((weak)) extern int use_icount;
__attribute__((weak)) extern int64_t timers_state[];
