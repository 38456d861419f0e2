/* Any bytes as a CPUID dump, through detection and planning. */
#include "pebstool/cpuid_dump.h"
#include "scenarios/plan.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void check_plan(void *context, const struct plan *plan)
{
    const struct machine *machine = context;
    for (enum actor actor = B; actor < ACTOR_COUNT; actor++)
        if (plan->cpus[actor] != NO_CPU && plan->cpus[actor] >= machine->cpu_count)
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    FILE *file = size ? fmemopen((void *)bytes, size, "r") : NULL;
    if (!file)
        return 0;
    struct cpuid_dump dump = cpuid_dump_read(file, size % 4 ? "" : "lnc");
    fclose(file);
    if (!dump.problem[0]) {
        struct machine machine;
        machine_describe(&machine, &g_array_index(dump.cpus, struct cpu, 0), dump.cpus->len, NULL);
        for (const struct kind *kind = machine.kinds; kind < machine.kinds + machine.kind_count; kind++)
            if (!machine.cpus[kind->first_cpu].unsupported)
                plan_each(&machine, kind->first_cpu, &(const struct plan_overrides){0}, check_plan, &machine);
    }
    g_array_unref(dump.cpus);
    return 0;
}
