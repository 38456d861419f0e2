/*
 * One layout for both images, each of which is this laid flat, without .bss. The first page holds the Multiboot or the
 * PE header. Code and data start on pages of their own, since firmware may enforce PE section permissions.
 */
SECTIONS
{
    . = 0;
    image_start = .;
    ImageBase = .; /* GNU-EFI's name for it */
    .header : { KEEP(*(.header)) }

    .text ALIGN(4096) : { text_start = .; *(.text .text.*) *(.plt .plt.* .iplt) }
    .rodata : { *(.rodata .rodata.*) }
    .rela.dyn : { *(.rela.*) }
    .dynsym : { *(.dynsym) }
    .dynstr : { *(.dynstr) }
    .gnu.hash : { *(.gnu.hash) }

    .pe_relocations ALIGN(4096) : { reloc_start = .; KEEP(*(.pe_relocations)) reloc_end = .; }

    .dynamic ALIGN(4096) : { data_start = .; *(.dynamic) }
    .data : { *(.got .got.* .igot .igot.*) *(.data .data.*) . = ALIGN(4096); data_end = .; }
    .bss : { *(.bss .bss.* .dynbss COMMON) . = ALIGN(4096); }
    image_end = .;

    /* The PE header can state only distances from the image's start, so it gets each size as such a distance. */
    text_size = image_start + (reloc_start - text_start);
    reloc_size = image_start + (reloc_end - reloc_start);
    data_file_size = image_start + (data_end - data_start);
    data_size = image_start + (image_end - data_start);

    /DISCARD/ : { *(.reloc .note.* .comment .eh_frame .interp .hash .gnu.version* .llvm_addrsig) }
}
