/* Fitting scenarios to machines that the model does not have: odd numbering, missing tables, CPUs that are gone. */
#include "lib/bits.h"
#include "scenarios/topology.h"
#include "scenarios/witnesses.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { CPUS = 8, RANGES = 6, GRANITE_RAPIDS = 0xa06d1 };

static struct fixture {
    struct cpu cpus[CPUS];
    struct platform_cpu listed[CPUS];
    struct memory_range memory[RANGES];
    struct platform platform;
    struct machine machine;
    struct plan_overrides overrides;
} the;

static struct memory_range *add_memory(int64_t node, enum memory_use use, uint64_t size)
{
    struct memory_range *range = &the.memory[the.platform.memory_count++];
    *range = (struct memory_range){the.platform.memory_count * (UINT64_C(1) << 40), size, use, node, -1, -1};
    return range;
}

static void put_in_nodes(const int64_t nodes[CPUS])
{
    for (uint32_t i = 0; i < CPUS; i++)
        the.listed[i] = (struct platform_cpu){the.cpus[i].apic_id, nodes[i]};
}

/* Even CPUs are in socket 0 and node 0, odd ones in socket 1 and node 1. CPU 2 is CPU 0's other thread. */
static int two_sockets(void **state)
{
    (void)state;
    static const uint32_t cores[CPUS] = {0, 32, 0, 33, 1, 34, 2, 35};
    const struct core *core = core_named("rwc", GRANITE_RAPIDS);
    the = (struct fixture){.platform = {.cpus = the.listed, .cpu_count = CPUS, .memory = the.memory}};
    for (uint32_t i = 0; i < CPUS; i++) {
        the.cpus[i] = (struct cpu){
            .online = true,
            .apic_id = cores[i] * 2 + (i == 2),
            .core_id = cores[i] * 2,
            .id_widths = {1, 1, 6, 6},
            .socket = i % 2,
            .l1 = {48 * KIB, 12, cores[i] * 2, false},
            .l2 = {2 * MIB, 16, cores[i] * 2, false},
            .l3 = {96 * MIB, 16, i % 2 * 64, false},
            .core = core,
            .variant = variant_named(core->variant),
        };
    }
    put_in_nodes((const int64_t[]){0, 1, 0, 1, 0, 1, 0, 1});
    add_memory(0, MEMORY_FREE, 1024 * MIB);
    add_memory(1, MEMORY_FREE, 1024 * MIB);
    return 0;
}

static void keep_if_named(void *context, const struct plan *plan)
{
    struct plan *wanted = context;
    if (strcmp(plan->name, wanted->name) == 0)
        *wanted = *plan;
}

static struct plan plan_of(const char *name)
{
    struct plan plan = {0};
    TEXT_SET(plan.name, "%s", name);
    machine_describe(&the.machine, the.cpus, CPUS, &the.platform);
    plan_each(&the.machine, 0, &the.overrides, keep_if_named, &plan);
    assert_non_null(plan.scenario);
    return plan;
}

static void holders_are_chosen_by_cache_and_socket(void **state)
{
    (void)state;
    assert_int_equal(plan_of("load.peer.dirty").cpus[A], 4);
    assert_int_equal(plan_of("load.l3.shared").cpus[C], 6);
    assert_int_equal(plan_of("load.remote.dirty").cpus[A], 1);
    assert_ptr_equal(plan_of("load.remote.dirty").homes[0], &the.memory[0]);
    assert_string_equal(plan_of("load.module.dirty").skip, "no other core shares this L2");
}

static void a_silent_cpu_is_the_last_choice(void **state)
{
    (void)state;
    the.cpus[4].online = false;
    assert_int_equal(plan_of("load.peer.dirty").cpus[A], 6);
    assert_int_equal(plan_of("load.l3.shared").cpus[C], 4);
}

static void a_socket_that_never_started_is_still_there(void **state)
{
    (void)state;
    for (uint32_t i = 1; i < CPUS; i += 2)
        the.cpus[i] = (struct cpu){.apic_id = the.cpus[i].apic_id};
    assert_int_equal(plan_of("load.remote.dirty").cpus[A], 1);
    assert_string_equal(plan_of("load.remote.dirty").skip, "");
    assert_int_equal(plan_of("load.dram.remote").homes[0]->node, 1);
}

static void another_node_of_the_socket_is_not_remote(void **state)
{
    (void)state;
    put_in_nodes((const int64_t[]){0, 1, 0, 1, 2, 1, 0, 1});
    add_memory(2, MEMORY_FREE, 4096 * MIB);
    assert_int_equal(plan_of("load.dram.local").homes[0]->node, 0);
    assert_int_equal(plan_of("load.dram.remote").homes[0]->node, 1);
    assert_int_equal(plan_of("load.peer.dirty").cpus[A], 6);
}

static void interleaved_memory_may_be_of_either_socket(void **state)
{
    (void)state;
    for (int64_t node = NODE_UNKNOWN; node <= 0; node++) {
        put_in_nodes((const int64_t[]){node, node, node, node, node, node, node, node});
        the.memory[0].node = the.memory[1].node = node;
        assert_int_equal(plan_of("load.dram.local").expectation.outcomes[0].places, PLACE_DRAM | PLACE_REMOTE_DRAM);
        assert_string_not_equal(plan_of("load.dram.remote").skip, "");
        assert_string_not_equal(plan_of("load.remote.dirty").skip, "");
        assert_string_equal(plan_of("load.l2").skip, "");
    }
}

static void a_socket_without_memory_still_tests_its_caches(void **state)
{
    (void)state;
    the.memory[0].size = MIB;
    assert_string_equal(plan_of("load.dram.local").skip, "the SRAT shows no memory in this socket");
    assert_ptr_equal(plan_of("load.l2").homes[0], &the.memory[1]);
}

static void memory_without_cpus_is_a_region_and_never_dram(void **state)
{
    (void)state;
    const struct memory_range *expander = add_memory(5, MEMORY_FREE, 8192 * MIB);
    assert_ptr_equal(plan_of("load.region.5").homes[0], expander);
    assert_ptr_equal(plan_of("load.dram.local").homes[0], &the.memory[0]);
    assert_ptr_equal(plan_of("load.dram.remote").homes[0], &the.memory[1]);
}

static void note_homes(void *persistent, const struct plan *plan)
{
    if (plan->homes[0] != persistent && plan->homes[1] != persistent && plan->nearby != persistent)
        return;
    assert_string_equal(plan->name, "load.pmem.local");
    for (size_t i = 0; i < MAX_STEPS; i++)
        assert_int_not_equal(plan->scenario->steps[i].action, WRITE);
}

static void persistent_memory_is_only_ever_read(void **state)
{
    (void)state;
    struct memory_range *persistent = add_memory(0, MEMORY_PERSISTENT, 8192 * MIB);
    persistent->local_region = 3;
    assert_ptr_equal(plan_of("load.pmem.local").homes[0], persistent);
    plan_each(&the.machine, 0, &the.overrides, note_homes, persistent);
}

static void lines_fit_their_cache_whatever_its_size(void **state)
{
    (void)state;
    for (uint64_t l2 = 256 * KIB; l2 <= 32 * MIB; l2 += l2 / 4) {
        the.cpus[0].l2.size = l2;
        struct layout layout = plan_of("load.l2").layout;
        assert_true((uint64_t)layout.count * layout.stride <= l2 / 4);
        assert_true(count_bits(layout.count) == 1 && layout.stride % LINE_PAIR == 0);
    }
}

static void witnesses_add_up_to_the_place_and_count_no_leak(void **state)
{
    (void)state;
    static const struct witness_event events[] = {
        {"any-miss", OPERATION_LOAD, FROM(PLACE_L3 | PLACE_DRAM), 0, {0}},
        {"no-snoop", OPERATION_LOAD, SOURCE(PLACE_L3, SNOOP_NONE), 0, {0}},
        {"any-hit", OPERATION_LOAD, FROM(PLACE_L3 | PLACE_PEER), 0, {0}},
        {"snoop-miss", OPERATION_LOAD, SOURCE(PLACE_L3, SNOOP_MISS), 0, {0}},
        {"of-stores", OPERATION_STORE, FROM(PLACE_L3), 0, {0}},
    };
    struct plan plan = plan_of("load.l3");
    struct core core = {.witnesses = events, .witness_count = COUNT_OF(events)};
    struct witness_choice choice = choose_place_witness(&core, &plan.expectation, plan.places);
    assert_true(choice.count == 2 && choice.events[0] == &events[1] && choice.events[1] == &events[3]);

    core.witness_count = 3;
    choice = choose_place_witness(&core, &plan.expectation, plan.places);
    assert_true(choice.count == 1 && choice.events[0] == &events[2]);

    core.witness_count = 2;
    assert_int_equal(choose_place_witness(&core, &plan.expectation, plan.places).count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(holders_are_chosen_by_cache_and_socket, two_sockets),
        cmocka_unit_test_setup(a_silent_cpu_is_the_last_choice, two_sockets),
        cmocka_unit_test_setup(a_socket_that_never_started_is_still_there, two_sockets),
        cmocka_unit_test_setup(another_node_of_the_socket_is_not_remote, two_sockets),
        cmocka_unit_test_setup(interleaved_memory_may_be_of_either_socket, two_sockets),
        cmocka_unit_test_setup(a_socket_without_memory_still_tests_its_caches, two_sockets),
        cmocka_unit_test_setup(memory_without_cpus_is_a_region_and_never_dram, two_sockets),
        cmocka_unit_test_setup(persistent_memory_is_only_ever_read, two_sockets),
        cmocka_unit_test_setup(lines_fit_their_cache_whatever_its_size, two_sockets),
        cmocka_unit_test_setup(witnesses_add_up_to_the_place_and_count_no_leak, two_sockets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
