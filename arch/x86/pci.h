/* The first 256 bytes of PCI configuration space in segment 0, through ports 0xCF8 and 0xCFC. One CPU at a time. */
#pragma once

#include "arch/x86/instructions.h"

struct pci_function {
    uint8_t bus, device, function;
};

enum { PCI_ADDRESS_PORT = 0xcf8, PCI_DATA_PORT = 0xcfc };

static inline void pci_select(struct pci_function where, uint8_t offset)
{
    port_write32(PCI_ADDRESS_PORT,
                 1U << 31 | (uint32_t)(where.bus << 16 | where.device << 11 | where.function << 8) | (offset & 0xfcU));
}

/* All ones where there is no such function. */
static inline uint32_t pci_read32(struct pci_function where, uint8_t offset)
{
    pci_select(where, offset);
    return port_read32(PCI_DATA_PORT);
}

static inline void pci_write32(struct pci_function where, uint8_t offset, uint32_t value)
{
    pci_select(where, offset);
    port_write32(PCI_DATA_PORT, value);
}
