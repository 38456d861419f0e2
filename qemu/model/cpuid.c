#include "qemu/model/cpuid.h"

enum { LEAF_DESCRIPTORS = 2, LEAF_POWER = 6, LEAF_XSAVE = 0xD, LEAF_ADDRESS_TRANSLATION = 0x18 };
#define LEAF_HYPERVISOR     0x40000000U
#define LEAF_EXTENDED       0x80000000U
#define LEAF_INVARIANT_TSC  0x80000007U
#define LEAF_ADDRESS_WIDTHS 0x80000008U

// Leaf 1. MONITOR is hidden because QEMU's MWAIT does not wait.
#define ECX_MONITOR    (1U << 3)
#define ECX_X2APIC     (1U << 21)
#define ECX_OSXSAVE    (1U << 27)
#define ECX_HYPERVISOR (1U << 31)
#define ECX_MODELLED   (1U << 2 | 1U << 15)  // DTES64, PDCM
#define EDX_MODELLED   (1U << 21 | 1U << 28) // DS, HTT
// Leaf 7: CLDEMOTE; the TSX controls, hybrid, architectural LBR, SPEC_CTRL, ARCH_CAPABILITIES, SSBD; leaf 0x23.
#define MORE_ECX_MODELLED  (1U << 25)
#define MORE_EDX_MODELLED  (1U << 11 | 1U << 13 | 1U << 15 | 1U << 19 | 1U << 26 | 1U << 29 | 1U << 31)
#define MORE_EAX1_MODELLED (1U << 8)

static bool has_subleaves(uint32_t number)
{
    return number == LEAF_CACHES || number == LEAF_MORE_FEATURES || number == LEAF_TOPOLOGY ||
           number == LEAF_ADDRESS_TRANSLATION || number == LEAF_FULL_TOPOLOGY || number == LEAF_PMU_EXTENSION;
}

static struct leaf qemu_leaf(struct cpu *cpu, uint32_t number, uint32_t subleaf)
{
    uint32_t words[4];
    shim_cpuid(cpu->qemu, number, subleaf, words);
    return (struct leaf){number, subleaf, words[0], words[1], words[2], words[3]};
}

static struct leaf features(const struct cpu *cpu, struct leaf listed, struct leaf qemu)
{
    enum { LINE_QUADWORDS = 8 };
    uint32_t package_ids = MIN(1U << leaves_socket_shift(cpu->kind->leaves), 0xFF);
    listed.ebx = cpu->spec->apic_id << 24 | package_ids << 16 | LINE_QUADWORDS << 8;
    listed.ecx &= (qemu.ecx | ECX_MODELLED) & ~ECX_MONITOR;
    listed.ecx |= (qemu.ecx & (ECX_OSXSAVE | ECX_HYPERVISOR)) | (spec->x2apic ? ECX_X2APIC : 0);
    listed.edx &= qemu.edx | EDX_MODELLED;
    return listed;
}

static struct leaf more_features(struct leaf listed, struct leaf qemu)
{
    bool first = listed.subleaf == 0;
    listed.eax &= first ? UINT32_MAX : listed.subleaf == 1 ? MORE_EAX1_MODELLED : 0;
    listed.ebx &= qemu.ebx;
    listed.ecx &= qemu.ecx | (first ? MORE_ECX_MODELLED : 0);
    listed.edx &= qemu.edx | (first ? MORE_EDX_MODELLED : 0);
    return listed;
}

static struct leaf extended_leaf(struct leaf listed, struct leaf qemu, bool is_listed)
{
    enum { INTEL_ECX = 0x121, INTEL_EDX = 0x2C100800, INVARIANT_TSC = 1 << 8 };
    switch (listed.number) {
    case LEAF_EXTENDED:
        return (struct leaf){.eax = LEAF_ADDRESS_WIDTHS};
    case LEAF_EXTENDED_FEATURES:
        return (struct leaf){.ecx = qemu.ecx & (is_listed ? listed.ecx : INTEL_ECX),
                             .edx = qemu.edx & (is_listed ? listed.edx : INTEL_EDX)};
    case LEAF_INVARIANT_TSC:
        return (struct leaf){.edx = INVARIANT_TSC};
    case LEAF_ADDRESS_WIDTHS:
        return (struct leaf){.eax = qemu.eax};
    default:
        return listed;
    }
}

struct leaf cpuid_answer(struct cpu *cpu, uint32_t number, uint32_t subleaf)
{
    enum { HYPERVISOR_LEAVES = 2, ALWAYS_RUNNING_TIMER = 4, SEE_LEAF_4 = 0x00FF0001 };
    const GArray *leaves = cpu->kind->leaves;
    if (number - LEAF_HYPERVISOR < HYPERVISOR_LEAVES)
        return qemu_leaf(cpu, number, subleaf);
    // A leaf that does not exist gives the highest basic one.
    uint32_t highest = leaves_get(leaves, LEAF_VENDOR, 0).eax;
    if (number > highest && (number < LEAF_EXTENDED || number > LEAF_ADDRESS_WIDTHS))
        number = highest;
    struct leaf listed = leaves_get(leaves, number, has_subleaves(number) ? subleaf : 0);
    switch (number) {
    case LEAF_FEATURES:
        return features(cpu, listed, qemu_leaf(cpu, number, 0));
    case LEAF_DESCRIPTORS:
        return (struct leaf){.eax = SEE_LEAF_4};
    case LEAF_POWER:
        return (struct leaf){.eax = ALWAYS_RUNNING_TIMER};
    case LEAF_MORE_FEATURES:
        return more_features(listed, qemu_leaf(cpu, number, subleaf));
    case LEAF_TOPOLOGY:
    case LEAF_FULL_TOPOLOGY:
        listed.ecx |= subleaf & 0xFF;
        listed.edx = cpu->spec->apic_id;
        return listed;
    case LEAF_XSAVE:
        return qemu_leaf(cpu, number, subleaf);
    default:
        return number < LEAF_EXTENDED
                   ? listed
                   : extended_leaf(listed, qemu_leaf(cpu, number, 0), leaves_find(leaves, number, 0));
    }
}
