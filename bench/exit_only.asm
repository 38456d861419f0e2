; The least that a Multiboot kernel can do: with no IDT, an exception resets the machine, and QEMU then exits.
bits 32
org 0x100000

MAGIC         equ 0x1badb002
HAS_ADDRESSES equ 1 << 16

header:
    dd MAGIC, HAS_ADDRESSES, -(MAGIC + HAS_ADDRESSES)
    dd header, header, 0, 0, entry

entry:
    lidt [no_table]
    ud2

no_table:
    dw 0
    dd 0
