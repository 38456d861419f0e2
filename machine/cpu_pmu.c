/* Which counters and which PEBS a CPU has. The order of the decisions is that of Linux's intel_pebs_init(). */
#include "machine/cpu_parts.h"

#include "decoder/record.h"

enum { MSR_MISC_ENABLE = 0x1a0, MSR_PERF_CAPABILITIES = 0x345 };
enum { PERFMON_LEAF = 0xa, LBR_LEAF = 0x1c, PERFMON_EXTENDED_LEAF = 0x23 };
enum { SUBLEAF_COUNTERS = 1, SUBLEAF_PEBS_GROUPS = 4, SUBLEAF_PEBS_COUNTERS = 5 };

#define MISC_PEBS_UNAVAILABLE BIT(12)
#define CAPABILITY_LBR_FORMAT UINT64_C(0x3f)
#define CAPABILITY_ADAPTIVE   BIT(14)
#define GROUP_AUXILIARY       BIT(30)

static uint32_t extended_subleaves(const struct cpu_probe *probe)
{
    return cpu_leaf(probe, 7, 1).eax & BIT(8) ? cpu_leaf(probe, PERFMON_EXTENDED_LEAF, 0).eax : 0;
}

static struct leaf extended_leaf(const struct cpu_probe *probe, uint32_t subleaf)
{
    return extended_subleaves(probe) & BIT(subleaf) ? cpu_leaf(probe, PERFMON_EXTENDED_LEAF, subleaf)
                                                    : (struct leaf){0};
}

static bool lists_architectural_pebs(const struct cpu_probe *probe)
{
    return bits(extended_subleaves(probe), SUBLEAF_PEBS_COUNTERS, SUBLEAF_PEBS_GROUPS) == 3;
}

static uint32_t first_counters(uint64_t count)
{
    return (uint32_t)(BIT(smaller(count, 32)) - 1);
}

static void read_counters(struct cpu *cpu, const struct cpu_probe *probe)
{
    struct pmu_features *pmu = &cpu->pmu;
    const struct leaf counts = cpu_leaf(probe, PERFMON_LEAF, 0), bitmaps = extended_leaf(probe, SUBLEAF_COUNTERS);
    pmu->version = (uint8_t)counts.eax;
    pmu->counter_width = (uint8_t)bits(counts.eax, 23, 16);
    pmu->fixed_counter_width = (uint8_t)bits(counts.edx, 12, 5);
    /* On a hybrid part, leaf 0xA gives only what all its cores have. */
    pmu->general_counters = bitmaps.eax ? bitmaps.eax : first_counters(bits(counts.eax, 15, 8));
    pmu->fixed_counters =
        bitmaps.eax ? bitmaps.ebx : first_counters(bits(counts.edx, 4, 0)) | (pmu->version >= 5 ? counts.ecx : 0);

    const uint32_t features = cpu_leaf(probe, 7, 0).edx;
    const bool has_force_abort = features & BIT(13), always_aborts = features & BIT(11);
    if (cpu->core && (cpu->core->quirks & QUIRK_TSX_COUNTER) && has_force_abort && !always_aborts)
        pmu->general_counters &= ~(uint32_t)BIT(3);
}

static uint64_t usual_capabilities(const struct cpu *cpu, const struct cpu_probe *probe)
{
    uint64_t format = lists_architectural_pebs(probe) ? RECORD_FORMAT_ARCHITECTURAL : cpu->core->usual_record_format;
    /* Arrow Lake-H holds its newer cores to the PMU version and record format of its oldest. */
    if (format == RECORD_FORMAT_COUNTERS && cpu->pmu.version < 6)
        format = RECORD_FORMAT_MORE_RELOADS;
    return format << 8 | (format >= RECORD_FORMAT_ADAPTIVE ? CAPABILITY_ADAPTIVE | CAPABILITY_LBR_FORMAT : 0);
}

static void read_capabilities(struct cpu *cpu, const struct cpu_probe *probe)
{
    struct pmu_features *pmu = &cpu->pmu;
    uint64_t value;
    if (!(cpu_leaf(probe, 1, 0).ecx & BIT(15)))
        return;
    if (probe->read_msr(probe->context, MSR_PERF_CAPABILITIES, &value)) {
        pmu->capabilities = value;
    } else if (probe->is_dump && cpu->core) {
        pmu->capabilities = usual_capabilities(cpu, probe);
        pmu->format_assumed = true;
    }
    pmu->record_format = (uint8_t)bits(pmu->capabilities, 11, 8);
}

static void read_branch_records(struct pmu_features *pmu, const struct cpu_probe *probe)
{
    const uint64_t depths = bits(cpu_leaf(probe, LBR_LEAF, 0).eax, 7, 0);
    if (cpu_leaf(probe, 7, 0).edx & BIT(19)) {
        pmu->lbr = depths ? LBR_ARCHITECTURAL : LBR_NONE;
        pmu->lbr_depth = depths ? (uint8_t)(8 * (floor_log2(depths) + 1)) : 0;
    } else if (pmu->record_format == RECORD_FORMAT_ADAPTIVE && (pmu->capabilities & CAPABILITY_LBR_FORMAT)) {
        pmu->lbr = LBR_MODEL_SPECIFIC;
        pmu->lbr_depth = 32;
    }
}

/* IA32_MISC_ENABLE speaks of the debug store alone: Wildcat Lake sets "PEBS unavailable" and has this. */
static const char *examine_architectural(struct pmu_features *pmu, const struct cpu_probe *probe)
{
    if (!lists_architectural_pebs(probe))
        return "CPUID does not list the architectural PEBS that this core uses";
    pmu->architectural_groups = extended_leaf(probe, SUBLEAF_PEBS_GROUPS).ebx;
    pmu->pebs_counters = extended_leaf(probe, SUBLEAF_PEBS_COUNTERS).eax & pmu->general_counters;
    if (probe->is_dump && !pmu->architectural_groups && !pmu->pebs_counters)
        return "the dump lacks subleaves 4 and 5 of leaf 0x23: take it with a newer cpuid";
    return pmu->architectural_groups & GROUP_AUXILIARY ? NULL : "architectural PEBS has no memory fields here";
}

static const char *examine_debug_store(struct cpu *cpu, const struct cpu_probe *probe)
{
    struct pmu_features *pmu = &cpu->pmu;
    const struct leaf basic = cpu_leaf(probe, 1, 0);
    uint64_t misc;
    if (!(basic.edx & BIT(21)) || !(basic.ecx & BIT(2)))
        return cpu->hypervisor[0] ? "the hypervisor offers no PEBS" : "CPUID lists no 64-bit debug store, so no PEBS";
    if (probe->read_msr(probe->context, MSR_MISC_ENABLE, &misc) && (misc & MISC_PEBS_UNAVAILABLE))
        return "IA32_MISC_ENABLE says that PEBS is unavailable";
    if (pmu->record_format < RECORD_FORMAT_MEMORY)
        return "PEBS record format 0 has no data source";
    if (pmu->record_format > RECORD_FORMAT_COUNTERS) {
        if (!cpu->forced)
            return "unknown PEBS record format: kind=NAME tries it as format 6";
        pmu->record_format = RECORD_FORMAT_COUNTERS;
        cpu->note = "an unknown record format is taken for format 6";
    }
    if (pmu->record_format >= RECORD_FORMAT_ADAPTIVE && !(pmu->capabilities & CAPABILITY_ADAPTIVE))
        return "adaptive PEBS is hidden, as KVM hides it, so records have no memory group";
    pmu->pebs_counters = pmu->general_counters & (pmu->record_format >= RECORD_FORMAT_ADAPTIVE ? UINT32_MAX : 0xf);
    return NULL;
}

static const char *lack_of_pmu(const struct cpu *cpu, const struct cpu_probe *probe)
{
    if (cpu->hypervisor[0])
        return "the hypervisor offers no performance counters";
    if (cpu->core && cpu_leaf(probe, 0, 0).eax < PERFMON_LEAF)
        return "CPUID ends before the PMU's leaf: turn off the firmware's limit on CPUID";
    return "CPUID lists no performance counters";
}

const char *cpu_examine_pmu(struct cpu *cpu, const struct cpu_probe *probe)
{
    struct pmu_features *pmu = &cpu->pmu;
    read_counters(cpu, probe);
    if (!pmu->version)
        return lack_of_pmu(cpu, probe);
    read_capabilities(cpu, probe);
    read_branch_records(pmu, probe);

    const char *lack = pmu->record_format == RECORD_FORMAT_ARCHITECTURAL ? examine_architectural(pmu, probe)
                                                                         : examine_debug_store(cpu, probe);
    if (lack)
        return lack;
    if (pmu->version < 2 || pmu->counter_width < 32 || pmu->counter_width > 64)
        return "CPUID describes counters that no core with a data source has";
    if (cpu->core && !(pmu->pebs_counters & cpu->core->sampled[OPERATION_LOAD].counters))
        return "none of the counters that can sample loads is available";
    return NULL;
}
