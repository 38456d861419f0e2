/* Multiboot information to boot_info. What is malformed sets `problem`; what was sound before it is kept. */
#pragma once

#include "machine/boot_info.h"

/* Tells the version by the magic number that the loader left in EAX; `address` is its EBX. */
void multiboot_read(struct boot_info *boot, uint32_t magic, uint64_t address, physical_reader *read);

enum { MULTIBOOT1_MAGIC = 0x2badb002, MULTIBOOT2_MAGIC = 0x36d76289 };
