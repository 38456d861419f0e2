/* The drivers on a file of plain registers: what the machine model cannot show, such as a fault on any one MSR. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "arch/x86/memory.h"
#include "arch/x86/msr.h"
#include "arch/x86/smp.h"
#include "lib/random.h"
#include "pmu/counters.h"
#include "pmu/pmu.h"
#include "pmu/prefetchers.h"
#include "pmu/registers.h"
#include "pmu/takeover.h"

enum { MSR_LIMIT = 0x2000, MSR_DS_AREA = 0x600, DS_INDEX = 5, DS_MAXIMUM = 6, PERIOD = 257 };

static const char *const kinds[] = {"nhm", "hsw", "skl", "icl", "glc", "rwc", "grt", "lnc", "skt", "pnc", "arw"};

static struct {
    uint64_t values[MSR_LIMIT], at_entry[MSR_LIMIT];
    bool touched[MSR_LIMIT];
    uint32_t faulting;
    unsigned changes_while_counting;
} msrs;

bool msr_read(uint32_t msr, uint64_t *value)
{
    msrs.touched[msr] = true;
    *value = msr == msrs.faulting ? 0 : msrs.values[msr];
    return msr != msrs.faulting;
}

bool msr_write(uint32_t msr, uint64_t value)
{
    msrs.touched[msr] = true;
    if (msr == msrs.faulting)
        return false;
    msrs.changes_while_counting += msr != MSR_GLOBAL_CTRL && msrs.values[MSR_GLOBAL_CTRL];
    if (msr != MSR_GLOBAL_STATUS_RESET)
        msrs.values[msr] = value;
    return true;
}

/* As in the kernel, nothing is ever freed. */
void *memory_allocate(const struct memory_request *request)
{
    static GSList *blocks;
    blocks = g_slist_prepend(blocks, g_aligned_alloc0(1, request->size, request->alignment));
    return blocks->data;
}

void *memory_zeroed(size_t size)
{
    return memory_allocate(&(struct memory_request){.size = size, .alignment = 64});
}

uint32_t smp_current(void)
{
    return 0;
}

void smp_call_all(smp_function *function, void *argument, G_GNUC_UNUSED uint64_t microseconds)
{
    function(argument);
}

static struct cpu cpu_of(const char *kind)
{
    const struct core *core = core_named(kind, 0);
    assert_non_null(core);
    unsigned format = core->usual_record_format;
    uint32_t counters = format >= RECORD_FORMAT_ADAPTIVE ? 0xff : 0xf;
    return (struct cpu){.online = true,
                        .core = core,
                        .pmu = {.version = format >= RECORD_FORMAT_COUNTERS ? 6 : 3,
                                .record_format = (uint8_t)format,
                                .counter_width = 48,
                                .general_counters = counters,
                                .pebs_counters = counters,
                                .fixed_counters = 0xf,
                                .architectural_groups = UINT32_MAX,
                                .capabilities = CAPABILITY_SMM_FREEZE | CAPABILITY_FULL_WIDTH,
                                .lbr = core->quirks & QUIRK_SPLIT_LATENCY ? LBR_ARCHITECTURAL : LBR_MODEL_SPECIFIC,
                                .lbr_depth = 32}};
}

static void power_on(uint64_t seed, uint32_t faulting)
{
    memset(&msrs, 0, sizeof msrs);
    for (uint32_t msr = 0; msr < MSR_LIMIT; msr++)
        msrs.at_entry[msr] = msrs.values[msr] = random_next(&seed);
    msrs.faulting = faulting;
}

/* Everything that a run asks of the PMU. Returns how often sampling could not be set up. */
static unsigned run(struct cpu *cpu, struct pmu *pmu)
{
    char notes[256];
    struct text text = TEXT_IN(notes);
    struct prefetcher_state prefetchers;
    unsigned refusals = 0;
    pmu_take_over(&(struct machine){.cpus = cpu, .cpu_count = 1}, &text);
    prefetchers_disable(cpu, &prefetchers);
    refusals += pmu_open(pmu, &text) != NULL;
    for (size_t index = 0; index < cpu->core->witness_count; index++) {
        pmu_count_begin(pmu, &cpu->core->witnesses[index].event);
        pmu_count_end(pmu);
    }
    for (enum operation operation = OPERATION_LOAD; operation <= OPERATION_STORE; operation++) {
        if (!cpu->core->sampled[operation].select)
            continue;
        pmu_add_fixed(pmu, FIRST_FIXED_COUNTER, 1);
        refusals += !pmu_sample_begin(pmu, &(struct sampling){.operation = operation,
                                                              .period = PERIOD,
                                                              .groups = GROUP_REGISTERS | GROUP_BRANCHES,
                                                              .captured = BIT(FIRST_FIXED_COUNTER)});
        pmu_sample_end(pmu);
    }
    pmu_close(pmu);
    prefetchers_restore(cpu, &prefetchers);
    pmu_hand_back();
    return refusals;
}

static void every_register_is_restored_and_none_changes_while_counters_run(G_GNUC_UNUSED void **state)
{
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        struct cpu cpu = cpu_of(kinds[index]);
        struct pmu *pmu = pmu_create(&cpu);
        for (uint64_t seed = 1; seed <= 8; seed++) {
            power_on(seed, 0);
            assert_int_equal(run(&cpu, pmu), 0);
            assert_memory_equal(msrs.values, msrs.at_entry, sizeof msrs.values);
            assert_int_equal(msrs.changes_while_counting, 0);
            assert_true(msrs.touched[MSR_PEBS_ENABLE] == (cpu.pmu.record_format != RECORD_FORMAT_ARCHITECTURAL));
        }
    }
}

static void the_rest_is_restored_whichever_register_faults(G_GNUC_UNUSED void **state)
{
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        struct cpu cpu = cpu_of(kinds[index]);
        struct pmu *pmu = pmu_create(&cpu);
        bool used[MSR_LIMIT];
        power_on(1, 0);
        run(&cpu, pmu);
        memcpy(used, msrs.touched, sizeof used);
        unsigned refusals = 0;
        for (uint32_t msr = 1; msr < MSR_LIMIT; msr++) {
            if (!used[msr])
                continue;
            power_on(1, msr);
            refusals += run(&cpu, pmu);
            assert_memory_equal(msrs.values, msrs.at_entry, sizeof msrs.values);
        }
        assert_true(refusals > 0);
    }
}

/* The counter stands so far past its overflow, and the buffer has so many bytes left. */
static enum sampling_progress progress_after(struct sampling sampling, uint64_t surplus, uint64_t room)
{
    struct cpu cpu = cpu_of("glc");
    struct pmu *pmu = pmu_create(&cpu);
    memset(&msrs, 0, sizeof msrs);
    sampling.period = PERIOD;
    assert_true(pmu_sample_begin(pmu, &sampling));
    msrs.values[counter_value_msr(&cpu, pmu_sample_counter(pmu))] = surplus;
    uint64_t *debug_store = (uint64_t *)msrs.values[MSR_DS_AREA];
    debug_store[DS_INDEX] = debug_store[DS_MAXIMUM] - room;
    return pmu_sample_progress(pmu);
}

static void a_record_is_lost_only_past_the_skid_and_with_room_for_it(G_GNUC_UNUSED void **state)
{
    const struct sampling loads = {.operation = OPERATION_LOAD}, stores = {.operation = OPERATION_STORE},
                          with_registers = {.operation = OPERATION_LOAD, .groups = GROUP_REGISTERS};
    assert_int_equal(progress_after(loads, 1, 4096), PROGRESS_COUNTING);
    assert_int_equal(progress_after(loads, 120, 4096), PROGRESS_RECORD_LOST);
    assert_int_equal(progress_after(stores, 120, 4096), PROGRESS_COUNTING);
    assert_int_equal(progress_after(stores, 1000, 4096), PROGRESS_RECORD_LOST);
    assert_int_equal(progress_after(loads, 1000, 0), PROGRESS_COUNTING);
    assert_int_equal(progress_after(loads, 1000, 192), PROGRESS_RECORD_LOST);
    assert_int_equal(progress_after(with_registers, 1000, 192), PROGRESS_COUNTING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_register_is_restored_and_none_changes_while_counters_run),
        cmocka_unit_test(the_rest_is_restored_whichever_register_faults),
        cmocka_unit_test(a_record_is_lost_only_past_the_skid_and_with_room_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
