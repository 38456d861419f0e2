#include "qemu/model/hazards.h"

#include "qemu/model/cpu.h"

// Those seen in use, newest last. Only so many are watched for a write-back mapping that comes later.
enum { WATCHED_MAPPINGS = 16 };
static struct mapping uncacheable[WATCHED_MAPPINGS];
static uint64_t uncacheable_count;

static bool is_uncacheable(const struct mapping *mapping)
{
    return mapping->shift && (mapping->type == TYPE_UNCACHEABLE || mapping->type == TYPE_UNCACHED);
}

static _Noreturn void stop_at_alias(uint64_t physical, uint64_t uncacheable_address, uint64_t write_back_address)
{
    shim_stop("the page at %#lx is mapped both uncacheable (at %#lx) and write-back (at %#lx)",
              physical / PAGE_BYTES * PAGE_BYTES, uncacheable_address, write_back_address);
}

static void check_uncacheable(const struct tlb *tlb, const struct mapping *mapping, uint64_t physical)
{
    struct mapping alias = paging_find_write_back(tlb, physical);
    if (alias.shift)
        stop_at_alias(physical, mapping->address, alias.address);
    for (unsigned index = 0; index < spec->cpu_count; index++)
        if (tlb_caches_page(&cpus[index].tlb, physical))
            shim_stop("the page at %#lx is mapped uncacheable, but still write-back in the TLB of CPU %u",
                      physical / PAGE_BYTES * PAGE_BYTES, index);
    uncacheable[uncacheable_count++ % WATCHED_MAPPINGS] = *mapping;
}

void hazards_check_mapping(const struct tlb *tlb, const struct mapping *mapping, uint64_t physical)
{
    if (is_uncacheable(mapping))
        check_uncacheable(tlb, mapping, physical);
    if (mapping->type != TYPE_WRITE_BACK)
        return;
    for (const struct mapping *old = uncacheable; old < uncacheable + MIN(uncacheable_count, WATCHED_MAPPINGS); old++) {
        if ((old->physical ^ mapping->physical) >> MAX(old->shift, mapping->shift))
            continue;
        struct mapping now = paging_walk(tlb, old->address);
        if (is_uncacheable(&now) && now.physical == old->physical)
            stop_at_alias(MAX(old->physical, mapping->physical), old->address, mapping->address);
    }
}

void hazards_check_device_read(const char *device, uint64_t physical, unsigned size)
{
    // PCI configuration space and the I/O and local APICs, as QEMU names them. The HPET fills no page, and has no name.
    static const char *const safe[] = {"pcie-mmcfg-mmio", "ioapic", "apic-msi", NULL};
    const uint64_t hpet = 0xFED00000, hpet_bytes = 0x400;
    if (!g_strv_contains(safe, device) && physical - hpet >= hpet_bytes)
        shim_stop("unsafe device read: %#lx (%s) is a hole in the map, or a register that reading may change", physical,
                  device);
    if (size != sizeof(uint32_t) || physical % size)
        shim_stop("unsafe device read: %u bytes at %#lx (%s) are not one aligned 32-bit register", size, physical,
                  device);
}
