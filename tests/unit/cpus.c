/* Detection, on made-up CPUs that no public dump covers, and the soundness of the table of cores. */
#include "decoder/record.h"
#include "lib/random.h"
#include "machine/machine.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { EAX, EBX, ECX, EDX };
enum { SANDY_BRIDGE_EP = 0x206d7, SKYLAKE = 0x506e3, SAPPHIRE_RAPIDS = 0x806f8, LUNAR_LAKE = 0xb06d1 };
enum { DIAMOND_RAPIDS = 0x400f10, NOVA_LAKE = 0x300f10, UNKNOWN_MODEL = 0x500f70 };
#define ADAPTIVE BIT(14)

static struct fake {
    uint32_t leaves[0x24][8][4];
    uint64_t capabilities, misc, microcode;
    bool lacks_capabilities, is_dump;
} fake;

static void fake_cpuid(void *context, uint32_t leaf, uint32_t subleaf, uint32_t registers[4])
{
    (void)context;
    memset(registers, 0, 4 * sizeof(uint32_t));
    if (leaf < COUNT_OF(fake.leaves) && subleaf < COUNT_OF(fake.leaves[0]))
        memcpy(registers, fake.leaves[leaf][subleaf], 4 * sizeof(uint32_t));
}

static bool fake_msr(void *context, uint32_t msr, uint64_t *value)
{
    (void)context;
    *value = msr == 0x345 ? fake.capabilities : msr == 0x1a0 ? fake.misc : fake.microcode << 32;
    return msr != 0x345 || !fake.lacks_capabilities;
}

static void set(uint32_t leaf, uint32_t subleaf, uint32_t eax, uint32_t ebx, uint32_t ecx, uint32_t edx)
{
    memcpy(fake.leaves[leaf][subleaf], (const uint32_t[]){eax, ebx, ecx, edx}, 4 * sizeof(uint32_t));
}

static void build(uint32_t signature, uint64_t format)
{
    fake = (struct fake){.capabilities = format << 8 | ADAPTIVE};
    set(0, 0, 0x23, 0x756e6547, 0x6c65746e, 0x49656e69);
    set(1, 0, signature, 0, BIT(2) | BIT(15), BIT(21));
    set(4, 0, 0x121, 11 << 22 | 63, 63, 0);
    set(4, 1, 0x1c143, 15 << 22 | 63, 2047, 0);
    set(4, 2, 0xfc163, 11 << 22 | 63, 8191, 0);
    set(0xa, 0, 0x08300805, 0, 0, 0x604);
    set(0xb, 0, 1, 2, 0x100, 0);
    set(0xb, 1, 7, 8, 0x201, 0);
    if (format == RECORD_FORMAT_ARCHITECTURAL) {
        set(7, 1, BIT(8), 0, 0, 0);
        set(0x23, 0, 0x33, 0, 0, 0);
        set(0x23, 1, 0x3ff, 0x77, 0, 0);
        set(0x23, 4, 0, 0x60060378, 0, 0);
        set(0x23, 5, 0xff, 3, 0, 0);
    }
}

static void make_hybrid(uint32_t core_type)
{
    set(7, 0, 1, 0, 0, BIT(15));
    set(0x1a, 0, core_type, 0, 0, 0);
}

static struct cpu identified_as(const char *kind)
{
    struct cpu cpu;
    const struct cpu_probe probe = {fake_cpuid, fake_msr, NULL, fake.is_dump};
    cpu_identify(&cpu, &probe, core_named(kind, fake.leaves[1][0][EAX]));
    return cpu;
}

static void assert_refused(const char *kind, const char *words)
{
    const char *reason = identified_as(kind).unsupported;
    if (!reason || !strstr(reason, words))
        fail_msg("expected a refusal with '%s', got '%s'", words, reason ? reason : "none");
}

static void the_extended_families_are_known(void **state)
{
    (void)state;
    build(DIAMOND_RAPIDS, RECORD_FORMAT_ARCHITECTURAL);
    fake.misc = BIT(12);
    const struct cpu cpu = identified_as("");
    assert_null(cpu.unsupported);
    assert_string_equal(cpu.core->name, "pnc");
    assert_int_equal(cpu.l0.size, 48 * KIB);
    assert_int_equal(cpu.pmu.general_counters, 0x3ff);
    assert_int_equal(cpu.pmu.pebs_counters, 0xff);
    assert_int_equal(cpu.pmu.fixed_counters, 0x77);

    build(NOVA_LAKE, RECORD_FORMAT_ARCHITECTURAL);
    make_hybrid(0x20000005);
    assert_string_equal(identified_as("").core->name, "arw");
    make_hybrid(0x40000005);
    assert_string_equal(identified_as("").core->name, "cyc");
}

static void an_unknown_model_or_format_runs_only_when_forced(void **state)
{
    (void)state;
    build(UNKNOWN_MODEL, RECORD_FORMAT_ARCHITECTURAL);
    assert_refused("", "unknown CPU model");
    assert_null(identified_as("pnc").unsupported);
    assert_true(identified_as("pnc").forced);

    make_hybrid(0x20000009);
    assert_refused("pnc", "unknown CPU model");
    assert_null(identified_as("arw-lp").unsupported);

    build(LUNAR_LAKE, 9);
    assert_refused("", "unknown PEBS record format");
    assert_int_equal(identified_as("lnc").pmu.record_format, RECORD_FORMAT_COUNTERS);
    assert_non_null(identified_as("lnc").note);

    assert_null(core_named("", LUNAR_LAKE));
    assert_null(core_named("lnc-", LUNAR_LAKE));
    assert_null(core_named("dmr", DIAMOND_RAPIDS));
    assert_string_equal(core_named("rwc", SAPPHIRE_RAPIDS)->variant, "gnr");
    assert_string_equal(core_named("rwc", LUNAR_LAKE)->variant, "rwc");
}

static void each_lack_is_named(void **state)
{
    (void)state;
    build(SAPPHIRE_RAPIDS, 4);
    assert_null(identified_as("").unsupported);
    fake.capabilities &= ~ADAPTIVE;
    assert_refused("", "no memory group");
    fake.misc = BIT(12);
    assert_refused("", "IA32_MISC_ENABLE");
    fake.leaves[1][0][EDX] = 0;
    assert_refused("", "debug store");
    fake.leaves[0][0][EAX] = 2;
    assert_refused("", "limit on CPUID");
    fake.leaves[1][0][ECX] |= BIT(31);
    assert_refused("", "hypervisor");
    fake.leaves[0][0][EBX] = 0x68747541;
    assert_refused("glc", "not an Intel CPU");
}

static void only_a_dump_may_assume_its_format(void **state)
{
    (void)state;
    build(SAPPHIRE_RAPIDS, 4);
    fake.lacks_capabilities = true;
    assert_refused("", "format 0");
    fake.is_dump = true;
    assert_true(identified_as("").pmu.format_assumed);
    assert_int_equal(identified_as("").pmu.record_format, 4);
}

static void old_microcode_and_the_tsx_counter_are_noticed(void **state)
{
    (void)state;
    build(SANDY_BRIDGE_EP, 1);
    fake.microcode = 0x70b;
    assert_non_null(identified_as("").note);
    fake.microcode = 0x70c;
    assert_null(identified_as("").note);
    assert_int_equal(identified_as("").pmu.pebs_counters, 0xf);

    build(SKYLAKE, 3);
    set(7, 0, 0, 0, 0, BIT(13));
    assert_int_equal(identified_as("").pmu.pebs_counters, 0x7);
    set(7, 0, 0, 0, 0, BIT(13) | BIT(11));
    assert_int_equal(identified_as("").pmu.pebs_counters, 0xf);
}

static void cpus_are_grouped_by_design_and_l3(void **state)
{
    (void)state;
    static const uint32_t types[] = {0x40000003, 0, 0x20000003, 0x20000003}, apic_ids[] = {0, 8, 16, 0x1c0};
    struct cpu cpus[COUNT_OF(types)];
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        build(LUNAR_LAKE, 6);
        make_hybrid(types[i]);
        fake.leaves[0xb][1][EDX] = apic_ids[i];
        fake.leaves[4][2][EAX] *= i != 3;
        cpus[i] = types[i] ? identified_as("") : (struct cpu){.apic_id = apic_ids[i]};
    }
    struct platform_cpu listed[] = {{0x1c0, 7}, {0, 3}};
    const struct platform platform = {.cpus = listed, .cpu_count = COUNT_OF(listed)};
    struct machine machine;
    machine_describe(&machine, cpus, COUNT_OF(cpus), &platform);
    assert_int_equal(machine.sockets, 2);
    assert_string_equal(machine_kind_of(&machine, 0)->name, "lnc");
    assert_null(machine_kind_of(&machine, 1));
    assert_string_equal(machine_kind_of(&machine, 2)->name, "skt");
    assert_string_equal(machine_kind_of(&machine, 3)->name, "skt-lp");
    assert_true(cpus[0].node == 3 && cpus[2].node == NODE_UNKNOWN && cpus[3].node == 7);
}

static void a_cpu_is_supported_only_with_all_that_the_drivers_need(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 5000; round++) {
        build(round % 2 ? DIAMOND_RAPIDS : SKYLAKE, round % 2 ? RECORD_FORMAT_ARCHITECTURAL : random_next(&seed) % 16);
        for (int change = 0; change < 40; change++)
            fake.leaves[random_next(&seed) % 0x24][random_next(&seed) % 6][change % 4] = (uint32_t)random_next(&seed);
        const struct cpu cpu = identified_as("");
        assert_true(cpu.unsupported || (cpu.variant && cpu.l2.size && cpu.pmu.counter_width >= 32 &&
                                        (cpu.pmu.pebs_counters & cpu.core->sampled[OPERATION_LOAD].counters)));
    }
}

static void check_core(const struct core *core)
{
    const struct variant *variant = variant_named(core->variant);
    assert_non_null(variant);
    assert_int_equal(variant_has_word(variant, OPERATION_STORE), core->sampled[OPERATION_STORE].select != 0);
    assert_true(core->usual_record_format && core->prefetchers[0].msr && core->witness_count);
    for (const struct witness_event *event = core->witnesses; event < core->witnesses + core->witness_count; event++) {
        assert_true(event->event.select && event->event.counters);
        assert_int_equal(!event->flag, event->source.places != 0);
        assert_int_equal(!event->event.response_msr, !event->event.response);
        for (const struct witness_event *other = core->witnesses; other < event; other++)
            assert_false(other->operation == event->operation && other->event.select == event->event.select &&
                         other->event.response == event->event.response);
    }
}

static void the_tables_are_sound(void **state)
{
    (void)state;
    const struct product *product;
    for (size_t index = 0; (product = product_at(index)); index++) {
        const uint32_t family =
            product->family < 0xf ? product->family * 0x100U : (product->family - 0xfU) << 20 | 0xf00;
        for (size_t i = 0; i < MAX_PRODUCT_MODELS && product->models[i]; i++)
            assert_ptr_equal(product_of(family | (product->models[i] & 0xf0U) << 12 | (product->models[i] & 0xfU) << 4),
                             product);
        for (size_t i = 0; i < MAX_PRODUCT_CORES && product->cores[i]; i++) {
            check_core(product->cores[i]);
            assert_ptr_equal(product_core(product, product->cores[i]->core_type), product->cores[i]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_extended_families_are_known),
        cmocka_unit_test(an_unknown_model_or_format_runs_only_when_forced),
        cmocka_unit_test(each_lack_is_named),
        cmocka_unit_test(only_a_dump_may_assume_its_format),
        cmocka_unit_test(old_microcode_and_the_tsx_counter_are_noticed),
        cmocka_unit_test(cpus_are_grouped_by_design_and_l3),
        cmocka_unit_test(a_cpu_is_supported_only_with_all_that_the_drivers_need),
        cmocka_unit_test(the_tables_are_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
