; The PE32+ header of the EFI application (Microsoft, "PE Format"). objcopy's would leave NX_COMPAT clear and store .bss.
extern _start, text_start, text_size, reloc_start, reloc_size, data_start, data_file_size, data_size, image_end

%define OFFSET(symbol) (symbol - $$)
PAGE_SIZE equ 4096

EXECUTABLE_IMAGE    equ 0x0002
LARGE_ADDRESS_AWARE equ 0x0020
NX_COMPAT           equ 0x0100
EFI_APPLICATION     equ 10
CODE        equ 0x00000020
DATA        equ 0x00000040
DISCARDABLE equ 0x02000000
EXECUTE     equ 0x20000000
READ        equ 0x40000000
WRITE       equ 0x80000000

section .header progbits alloc noexec nowrite align=8

    db "MZ"
    times 0x3c - ($ - $$) db 0
    dd OFFSET(pe_header)

pe_header:
    db "PE", 0, 0
    dw 0x8664, 3                   ; x86-64; sections
    dd 0, 0, 0                     ; no time stamp, no symbols
    dw sections - optional_header, EXECUTABLE_IMAGE | LARGE_ADDRESS_AWARE

optional_header:
    dw 0x020b, 0                   ; PE32+; linker version
    dd OFFSET(text_size), OFFSET(data_file_size), 0
    dd OFFSET(_start), OFFSET(text_start)
    dq 0                           ; preferred base
    dd PAGE_SIZE, PAGE_SIZE        ; alignment in memory, and in the file
    dd 0, 0, 0, 0                  ; versions
    dd OFFSET(image_end), PAGE_SIZE, 0 ; size of the image and of the headers; checksum
    dw EFI_APPLICATION, NX_COMPAT
    dq 0, 0, 0, 0                  ; stack and heap
    dd 0, 16                       ; loader flags; directories
    times 5 dq 0                   ; the fifth is for a signature
    dd OFFSET(reloc_start), OFFSET(reloc_size)
    times 10 dq 0

; name, start, size in memory, size in the file, flags
%macro pe_section 5
    dq %1
    dd %3, OFFSET(%2), %4, OFFSET(%2), 0, 0, 0, %5
%endmacro

sections:
    pe_section ".text", text_start, OFFSET(text_size), OFFSET(text_size), CODE | READ | EXECUTE
    pe_section ".reloc", reloc_start, OFFSET(reloc_size), PAGE_SIZE, DATA | READ | DISCARDABLE
    pe_section ".data", data_start, OFFSET(data_size), OFFSET(data_file_size), DATA | READ | WRITE

; Firmware moves only an image that has base relocations. GNU-EFI's empty block is not the multiple of 4 bytes it must be.
section .pe_relocations progbits alloc noexec nowrite align=4
    dd PAGE_SIZE, 12               ; a page, and the block's size
    dw 0, 0                        ; two that do nothing
