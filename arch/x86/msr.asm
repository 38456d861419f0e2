; msr.h. A #GP between msr_accesses_start and msr_fault resumes at msr_fault: see traps.c.
bits 64
section .text
global msr_read, msr_write, msr_accesses_start, msr_fault

msr_accesses_start:

msr_read:
    mov qword [rsi], 0
    mov ecx, edi
    rdmsr
    shl rdx, 32
    or rax, rdx
    mov [rsi], rax
    mov eax, 1
    ret

msr_write:
    mov ecx, edi
    mov eax, esi
    mov rdx, rsi
    shr rdx, 32
    wrmsr
    mov eax, 1
    ret

msr_fault:
    xor eax, eax
    ret
