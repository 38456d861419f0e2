; Where a startup IPI lands. smp_startup.c copies this to a page below 1 MiB, with a top page table in the next page.
; It goes from real mode straight to 64-bit mode. All CPUs run it at once, and whatever one writes here, all write alike.
%include "arch/x86/long_mode.inc"
section .rodata
global trampoline_start, trampoline_fields, trampoline_end

%define OFFSET(label) (label - trampoline_start)
PAGE_SIZE equ 4096

bits 16
align 16
trampoline_start:
    cli
    cld
    mov ax, cs
    mov ds, ax
    movzx ebx, ax
    shl ebx, 4
    lea eax, [ebx + OFFSET(gdt)]
    mov [OFFSET(gdt_pointer) + 2], eax
    lea eax, [ebx + OFFSET(in_long_mode)]
    mov [OFFSET(far_pointer)], eax
    o32 lgdt [OFFSET(gdt_pointer)]

    mov eax, [OFFSET(field_cr4)]
    mov cr4, eax
    lea eax, [ebx + PAGE_SIZE]
    mov cr3, eax
    enable_long_mode
    jmp dword far [OFFSET(far_pointer)]

bits 64
in_long_mode:
    mov eax, DATA_SELECTOR
    mov ss, eax
    mov ds, eax
    mov es, eax
    mov rax, [rel field_cr3]
    mov cr3, rax
    mov rdi, [rel field_stack_step]
    lock xadd [rel field_stack_top], rdi
    mov rsp, rdi
    call [rel field_entry]

align 8
gdt:
    dq 0, CODE_DESCRIPTOR, DATA_DESCRIPTOR
gdt_pointer:
    dw $ - gdt - 1
    dd 0
far_pointer:
    dd 0
    dw CODE_SELECTOR

; struct trampoline_fields
align 64
trampoline_fields:
field_cr4:        dq 0
field_cr3:        dq 0
field_entry:      dq 0
field_stack_top:  dq 0
field_stack_step: dq 0
trampoline_end:
