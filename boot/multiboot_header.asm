; Both Multiboot headers, and the way from their 32-bit entry to multiboot_main().
%include "arch/x86/long_mode.inc"
extern multiboot_main, _relocate, _DYNAMIC, data_end, image_end
global multiboot_entry

; Where Multiboot 1 loads the image. Multiboot 2 may choose, since under UEFI no fixed address is sure to be free.
LOAD_ADDRESS equ 2 << 20
%define OFFSET(symbol) (symbol - $$)
%define LOADED(symbol) (symbol - $$ + LOAD_ADDRESS)

section .header progbits alloc exec nowrite align=8

; Multiboot Specification 0.6.96, section 3.1.
MB1_MAGIC equ 0x1badb002
MB1_FLAGS equ 1 << 1 | 1 << 16 ; a memory map, and the addresses below in place of ELF
multiboot1_header:
    dd MB1_MAGIC, MB1_FLAGS, -(MB1_MAGIC + MB1_FLAGS)
    dd LOADED(multiboot1_header), LOAD_ADDRESS, LOADED(data_end), LOADED(image_end), LOADED(multiboot_entry)

; Multiboot2 Specification 2.0, section 3.1.
MB2_MAGIC equ 0xe85250d6
MB2_SIZE  equ multiboot2_end - multiboot2_header
NEEDED    equ 0
OPTIONAL  equ 1

; type, flags, fields
%macro tag 2-*
    align 8, db 0
    dw %1, %2
    dd 4 * %0
    %rep %0 - 2
        dd %3
        %rotate 1
    %endrep
%endmacro

align 8, db 0
multiboot2_header:
    dd MB2_MAGIC, 0, MB2_SIZE, (1 << 32) - (MB2_MAGIC + MB2_SIZE)
    tag 2, NEEDED, LOADED(multiboot2_header), LOAD_ADDRESS, LOADED(data_end), LOADED(image_end) ; addresses
    tag 3, NEEDED, LOADED(multiboot_entry)
    tag 4, OPTIONAL, 1 << 1                            ; a console is not needed, and a text one will do
    tag 5, OPTIONAL, 0, 0, 32                          ; but a framebuffer of any size is better
    tag 10, OPTIONAL, LOAD_ADDRESS, 0xffffffff, 4096, 1 ; relocatable: lowest, highest, alignment, prefer low
    tag 0, NEEDED
multiboot2_end:

PAGE_SIZE        equ 4096
LARGE_PAGE_SIZE  equ 2 << 20
PRESENT_WRITABLE equ 0x03
LARGE            equ 0x80
CR4_PAE          equ 1 << 5
CPUID_LONG_MODE  equ 1 << 29

; EAX holds the loader's magic number and EBX its information. There is no stack, and we do not know where we are.
bits 32
multiboot_entry:
    cld
    mov esi, [ebx] ; borrow the information's first word for the return address
    lea esp, [ebx + 4]
    call .here
.here:
    pop ebp
    mov [ebx], esi
    sub ebp, OFFSET(.here)
    lea esp, [ebp + OFFSET(early_stack_top)]
    mov esi, eax

    pushad
    mov eax, 0x80000001
    cpuid
    test edx, CPUID_LONG_MODE
    popad
    jz refuse_old_cpu

    ; Map the low 4 GiB until memory_init(). The MTRRs keep devices uncached, as they did with paging off.
    lea edi, [ebp + OFFSET(early_directories)]
    mov eax, PRESENT_WRITABLE | LARGE
.next_page:
    mov [edi], eax
    add edi, 8
    add eax, LARGE_PAGE_SIZE
    jnc .next_page
%assign gib 0
%rep 4
    lea eax, [ebp + OFFSET(early_directories) + gib * PAGE_SIZE + PRESENT_WRITABLE]
    mov [ebp + OFFSET(early_pointers) + gib * 8], eax
    %assign gib gib + 1
%endrep
    lea eax, [ebp + OFFSET(early_pointers) + PRESENT_WRITABLE]
    lea edi, [ebp + OFFSET(early_root)]
    mov [edi], eax
    mov cr3, edi
    mov eax, CR4_PAE
    mov cr4, eax

    lea eax, [ebp + OFFSET(gdt)]
    push eax
    push word gdt_end - gdt - 1
    lgdt [esp]
    add esp, 6
    enable_long_mode
    lea eax, [ebp + OFFSET(in_long_mode)]
    push CODE_SELECTOR
    push eax
    retf

%include "boot/old_cpu.inc"

bits 64
default rel
in_long_mode:
    mov eax, DATA_SELECTOR
    mov ss, eax
    mov ds, eax
    mov es, eax
    lea rsp, [early_stack_top]
    mov r12d, esi
    mov edi, ebp
    lea rsi, [_DYNAMIC]
    call _relocate ; GNU-EFI's; it applies R_X86_64_RELATIVE and nothing else
    mov edi, r12d
    mov esi, ebx
    call multiboot_main

align 8, db 0
gdt:
    dq 0, CODE_DESCRIPTOR, DATA_DESCRIPTOR
gdt_end:

section .bss align=PAGE_SIZE
early_root:        resb PAGE_SIZE
early_pointers:    resb PAGE_SIZE
early_directories: resb 4 * PAGE_SIZE
                   resb PAGE_SIZE
early_stack_top:
