#include "machine/cpu_parts.h"

#include "lib/span.h"

#define EXTENDED_LEAVES 0x80000000
#define BRAND_LEAF      0x80000002

enum { MSR_MICROCODE = 0x8b, HYPERVISOR_LEAF = 0x40000000 };

static struct leaf read_leaf(const struct cpu_probe *probe, uint32_t number, uint32_t subleaf)
{
    uint32_t registers[4];
    probe->cpuid(probe->context, number, subleaf, registers);
    return (struct leaf){registers[0], registers[1], registers[2], registers[3]};
}

struct leaf cpu_leaf(const struct cpu_probe *probe, uint32_t number, uint32_t subleaf)
{
    return number <= read_leaf(probe, 0, 0).eax ? read_leaf(probe, number, subleaf) : (struct leaf){0};
}

/* Keeps printable ASCII, with single spaces between words. The registers fill all of `string` but its terminator. */
static void copy_words(char *string, size_t capacity, const uint32_t registers[])
{
    size_t length = 0;
    for (size_t i = 0; i < capacity - 1; i++) {
        const char byte = (char)(registers[i / 4] >> i % 4 * 8);
        if (byte > ' ' && byte <= '~' && byte != '"')
            string[length++] = byte;
        else if (!byte)
            break;
        else if (length && string[length - 1] != ' ')
            string[length++] = ' ';
    }
    string[length && string[length - 1] == ' ' ? length - 1 : length] = '\0';
}

static void read_names(struct cpu *cpu, const struct cpu_probe *probe)
{
    const struct leaf vendor = read_leaf(probe, 0, 0);
    copy_words(cpu->vendor, sizeof(cpu->vendor), (const uint32_t[]){vendor.ebx, vendor.edx, vendor.ecx});

    uint32_t brand[12] = {0};
    for (uint32_t i = 0; i < 3 && read_leaf(probe, EXTENDED_LEAVES, 0).eax >= BRAND_LEAF + i; i++)
        probe->cpuid(probe->context, BRAND_LEAF + i, 0, &brand[4 * i]);
    copy_words(cpu->brand, sizeof(cpu->brand), brand);

    if (cpu_leaf(probe, 1, 0).ecx & BIT(31)) {
        const struct leaf host = read_leaf(probe, HYPERVISOR_LEAF, 0);
        if (host.eax == 0 || host.eax >> 16 == HYPERVISOR_LEAF >> 16)
            copy_words(cpu->hypervisor, sizeof(cpu->hypervisor), (const uint32_t[]){host.ebx, host.ecx, host.edx});
        if (!cpu->hypervisor[0])
            TEXT_SET(cpu->hypervisor, "unknown");
    }
}

/* Linux's pebs_ucodes[]. It does not say what goes wrong before these revisions, so we run and let the log tell. */
static const char *sandy_bridge_note(const struct cpu *cpu)
{
    static const struct {
        uint32_t signature, microcode;
    } sound[] = {{0x206a7, 0x28}, {0x206d6, 0x618}, {0x206d7, 0x70c}};
    for (size_t i = 0; i < COUNT_OF(sound); i++)
        if (cpu->signature == sound[i].signature)
            return cpu->microcode < sound[i].microcode ? "Linux turns PEBS off with microcode this old" : NULL;
    return "an early stepping, for which Linux trusts no microcode with PEBS";
}

static void choose_core(struct cpu *cpu, const struct core *forced)
{
    const struct product *product = product_of(cpu->signature);
    if (product) {
        cpu->product = product->name;
        cpu->core = product_core(product, cpu->core_type);
        cpu->has_memory_side_cache = product->traits & PRODUCT_MEMORY_SIDE_CACHE;
        if (product->traits & PRODUCT_UNCONFIRMED)
            cpu->note = "which core this model has is unconfirmed";
    }
    if (cpu->core && span_is(span_of(cpu->core->name), "snb"))
        cpu->note = sandy_bridge_note(cpu);

    /* On a hybrid part, kind= speaks for the P-cores or for the E-cores. */
    if (forced && (!cpu->hybrid || core_type_is_atom(forced->core_type) == core_type_is_atom(cpu->core_type))) {
        cpu->core = forced;
        cpu->forced = true;
    }
    if (cpu->core)
        cpu->variant = variant_named(cpu->core->variant);
}

static const char *lack_of_core(const struct cpu *cpu)
{
    const struct product *product = product_of(cpu->signature);
    if (product && !product->cores[0])
        return "this core has no load-latency event, so its PEBS records carry no data source";
    return "unknown CPU model: kind=NAME tries it as a known core";
}

void cpu_identify(struct cpu *cpu, const struct cpu_probe *probe, const struct core *forced)
{
    const struct leaf features = cpu_leaf(probe, 7, 0);
    *cpu = (struct cpu){
        .online = true,
        .node = NODE_UNKNOWN,
        .signature = cpu_leaf(probe, 1, 0).eax,
        .has_clflushopt = features.ebx & BIT(23),
        .has_cldemote = features.ecx & BIT(25),
        .has_ssbd = features.edx & BIT(31),
    };
    read_names(cpu, probe);
    if (!span_is(span_of(cpu->vendor), "GenuineIntel")) {
        cpu_locate(cpu, probe);
        cpu->unsupported = "not an Intel CPU: it has no PEBS";
        return;
    }

    uint64_t revision;
    if (probe->read_msr(probe->context, MSR_MICROCODE, &revision))
        cpu->microcode = (uint32_t)(revision >> 32);
    cpu->core_type = cpu_leaf(probe, 0x1a, 0).eax;
    cpu->hybrid = cpu->core_type && (features.edx & BIT(15));
    choose_core(cpu, forced);
    cpu_locate(cpu, probe);

    /* A missing PMU comes first: kind= would not help there. */
    cpu->unsupported = cpu_examine_pmu(cpu, probe);
    if (!cpu->core && cpu->pmu.version)
        cpu->unsupported = lack_of_core(cpu);
    else if (!cpu->unsupported && !(cpu->l1.size && cpu->l2.size))
        cpu->unsupported = "CPUID does not list the caches";
}
