; An EFI driver that makes ExitBootServices() return in 5-level paging, which newer firmware uses throughout.
; CR4.LA57 changes only with paging off, so it passes through 32-bit code. It must be loaded below 4 GiB.
%include "arch/x86/long_mode.inc"
global _start
default rel

CR4_LA57         equ 1 << 12
CODE32_SELECTOR  equ 0x18
PRESENT_WRITABLE equ 3

; UEFI 2.10, sections 4.3 and 4.4.
BOOT_SERVICES      equ 96
EXIT_BOOT_SERVICES equ 232

section .text
bits 64
_start:
    mov rdx, [rdx + BOOT_SERVICES]
    lea rax, [exit_boot_services]
    xchg rax, [rdx + EXIT_BOOT_SERVICES]
    mov [firmware_exit], rax
    xor eax, eax
    ret

exit_boot_services:
    sub rsp, 40
    call [firmware_exit]
    add rsp, 40
    test rax, rax
    jz .switch
    ret

.switch:
    push rbx
    lea r8, [root]
    pushfq
    cli
    mov rax, cr3
    or rax, PRESENT_WRITABLE
    mov [r8], rax
    sgdt [firmware_gdt]
    mov eax, cs
    push rax
    lea rax, [.done]
    push rax

    lea rax, [gdt]
    mov [gdt_pointer + 2], rax
    lgdt [gdt_pointer]
    mov rdx, r8
    lea rbx, [.in_five_levels]
    lea rax, [.in_32_bits]
    push CODE32_SELECTOR
    push rax
    retfq

bits 32
.in_32_bits:
    mov ecx, cr0
    and ecx, ~CR0_PG
    mov cr0, ecx
    mov eax, cr4
    or eax, CR4_LA57
    mov cr4, eax
    mov cr3, edx
    or ecx, CR0_PG
    mov cr0, ecx
    push CODE_SELECTOR
    push ebx
    retf

bits 64
.in_five_levels:
    lgdt [firmware_gdt]
    retfq
.done:
    popfq
    pop rbx
    xor eax, eax
    ret

section .data
gdt:           dq 0, CODE_DESCRIPTOR, DATA_DESCRIPTOR, 0x00cf9b000000ffff
gdt_pointer:   dw $ - gdt - 1
               dq 0
firmware_gdt:  times 10 db 0
firmware_exit: dq 0

section .bss align=4096
root: resb 4096
