#include "arch/x86/memory.h"

#include "arch/x86/instructions.h"
#include "arch/x86/paging.h"
#include "arch/x86/traps.h"

#include <string.h>

enum { LINE_SIZE = 64 };

static const struct boot_info *boot_info;

/* What is still free, in whole 2 MiB pages. */
static struct boot_memory extents[BOOT_MEMORY_LIMIT];
static size_t extent_count;

/* The rest of a write-back page that an earlier request did not fill. */
static uint64_t leftover, leftover_end;

static void add_extent(uint64_t base, uint64_t end, enum boot_memory_kind kind)
{
    base = align_up(larger(base, LARGE_PAGE_SIZE), LARGE_PAGE_SIZE);
    end = smaller(end, paging_limit()) & ~(LARGE_PAGE_SIZE - 1);
    if (base < end && extent_count < COUNT_OF(extents))
        extents[extent_count++] = (struct boot_memory){.base = base, .end = end, .kind = kind};
}

/* Returns 0 if no extent has room. */
static uint64_t take_pages(uint64_t size, uint64_t alignment, const struct memory_range *within)
{
    for (struct boot_memory *extent = extents; extent < extents + extent_count; extent++) {
        if (!within && extent->kind != BOOT_MEMORY_FREE)
            continue;
        uint64_t base = align_up(larger(extent->base, within ? within->base : 0), larger(alignment, LARGE_PAGE_SIZE));
        uint64_t end = within ? smaller(extent->end, within->base + within->size) : extent->end;
        if (base < end && size <= end - base) {
            add_extent(extent->base, base, extent->kind);
            extent->base = base + size;
            return base;
        }
    }
    return 0;
}

static uint64_t allocate_pages(const struct memory_request *request)
{
    static const uint64_t flags[] = {
        [MAPPED_WRITE_BACK] = PAGE_LARGE, [MAPPED_SMALL_PAGES] = 0, [MAPPED_UNCACHED] = PAGE_LARGE | PAGE_UNCACHED};
    uint64_t size = align_up(larger(request->size, 1), LARGE_PAGE_SIZE);
    uint64_t base = take_pages(size, request->alignment, request->within);
    if (!base || !paging_map(base, size, flags[request->mapping] | PAGE_WRITABLE))
        return 0;
    /* Firmware had this RAM mapped write-back. CLFLUSH takes no notice of the memory type (SDM vol. 2). */
    if (request->mapping == MAPPED_UNCACHED) {
        for (uint64_t offset = 0; offset < request->size; offset += LINE_SIZE)
            flush_line((void *)(base + offset));
        memory_fence();
    }
    return base;
}

static uint64_t allocate_packed(const struct memory_request *request)
{
    uint64_t base = align_up(leftover, larger(request->alignment, LINE_SIZE));
    if (base < leftover_end && request->size <= leftover_end - base) {
        leftover = base + request->size;
        return base;
    }
    base = allocate_pages(request);
    uint64_t end = base + request->size, page_end = align_up(end, LARGE_PAGE_SIZE);
    if (base && page_end - end > leftover_end - leftover) {
        leftover = end;
        leftover_end = page_end;
    }
    return base;
}

void *memory_allocate(const struct memory_request *request)
{
    if (request->size >= paging_limit() || (request->within && request->within->use == MEMORY_PERSISTENT))
        return NULL;
    bool packed = !request->within && request->mapping == MAPPED_WRITE_BACK;
    void *memory = (void *)(packed ? allocate_packed(request) : allocate_pages(request));
    return memory && request->zeroed ? memset(memory, 0, request->size) : memory;
}

void *memory_zeroed(size_t size)
{
    return memory_allocate(&(struct memory_request){.size = size, .zeroed = true});
}

void memory_init(const struct boot_info *boot)
{
    boot_info = boot;
    paging_init();
    for (uint64_t address = 0; address < paging_limit();) {
        struct boot_memory stretch = boot_memory_at(boot, address);
        if (stretch.kind == BOOT_MEMORY_FREE || stretch.kind == BOOT_MEMORY_SPECIAL)
            add_extent(stretch.base, stretch.end, stretch.kind);
        address = stretch.end;
    }
    /* 512 tables map up to 1 GiB in small pages, or 500 GiB in large ones. */
    void *tables = memory_allocate(&(struct memory_request){.size = LARGE_PAGE_SIZE});
    if (!tables)
        panic(boot->problem ? boot->problem : "the memory map holds no free RAM");
    paging_give(tables, LARGE_PAGE_SIZE);
}

static void *map(uint64_t address, uint64_t size, uint64_t flags)
{
    return paging_map(address, size, flags) ? (void *)address : NULL;
}

volatile void *memory_map_device(uint64_t address, size_t size)
{
    return boot_memory_is_ram(boot_info, address) ? NULL : map(address, size, PAGE_UNCACHED | PAGE_WRITABLE);
}

volatile void *memory_map_framebuffer(uint64_t address, size_t size)
{
    return map(address, size, PAGE_WRITE_COMBINING | PAGE_WRITABLE | PAGE_LARGE);
}

const void *memory_map_firmware(uint64_t address, size_t size)
{
    if (address >= paging_limit() || size > paging_limit() - address)
        return NULL;
    for (uint64_t part = address, end = address + size; part < end;) {
        uint64_t part_end = smaller(boot_memory_at(boot_info, part).end, end);
        if (!paging_map(part, part_end - part, boot_memory_is_ram(boot_info, part) ? 0 : PAGE_UNCACHED))
            return NULL;
        part = part_end;
    }
    return (const void *)address;
}

const void *memory_map_persistent(const struct memory_range *range, uint64_t size)
{
    uint64_t gap = align_up(range->base, LARGE_PAGE_SIZE) - range->base;
    size = align_up(size, LARGE_PAGE_SIZE);
    return gap <= range->size && size <= range->size - gap ? map(range->base + gap, size, PAGE_LARGE) : NULL;
}

/* The highest, away from the BIOS's data; but below 640 KiB, whatever the map says. */
static uint64_t find_low_pages(size_t size, enum boot_memory_kind kind)
{
    uint64_t found = 0;
    for (uint64_t address = PAGE_SIZE; address < 640 * KIB;) {
        struct boot_memory stretch = boot_memory_at(boot_info, address);
        uint64_t end = smaller(stretch.end, 640 * KIB) & ~(PAGE_SIZE - 1);
        if (stretch.kind == kind && address + size <= end)
            found = end - size;
        address = stretch.end;
    }
    return found;
}

/* Some firmware leaves only boot-services memory down there (Linux, arch/x86/platform/efi/quirks.c). */
void *memory_below_1mib(size_t size)
{
    uint64_t address = find_low_pages(size, BOOT_MEMORY_FREE);
    if (!address)
        address = find_low_pages(size, BOOT_MEMORY_BOOT_SERVICES);
    return address ? map(address, size, PAGE_WRITABLE) : NULL;
}
