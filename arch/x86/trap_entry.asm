; The ways into trap_dispatch(), which build a struct trap_frame, and the few other steps of traps.c that C cannot say.
%include "arch/x86/long_mode.inc"
bits 64
default rel
section .text
global trap_stubs, load_descriptor_tables, halt_until_interrupt, halt_instruction, run_on_stack
extern trap_dispatch

; The vectors for which the CPU pushes an error code: SDM vol. 3A, "Exception and Interrupt Reference".
WITH_ERROR_CODE equ 1 << 8 | 11111b << 10 | 1 << 17 | 1 << 21

; One stub of 16 bytes for each exception, and a last one that all interrupts share.
align 16
trap_stubs:
%assign vector 0
%rep 33
    %if !(WITH_ERROR_CODE >> vector & 1)
        push 0
    %endif
    push vector
    jmp trap_common
    align 16
    %assign vector vector + 1
%endrep

%macro for_each 2-*
    %define %%operation %1
    %rep %0 - 1
        %rotate 1
        %%operation %1
    %endrep
%endmacro

trap_common:
    for_each push, r15, r14, r13, r12, r11, r10, r9, r8, rbp, rdi, rsi, rdx, rcx, rbx, rax
    cld
    mov rdi, rsp
    call trap_dispatch
    for_each pop, rax, rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15
    add rsp, 16
    iretq

; (gdt, idt)
load_descriptor_tables:
    lgdt [rdi]
    mov eax, DATA_SELECTOR
    mov ss, eax
    mov ds, eax
    mov es, eax
    mov fs, eax
    mov gs, eax
    mov eax, TASK_SELECTOR
    ltr ax
    lidt [rsi]
    pop rax
    push CODE_SELECTOR
    push rax
    retfq

; STI holds interrupts back for one instruction, so one that is already pending ends the HLT.
halt_until_interrupt:
    sti
halt_instruction:
    hlt
    cli
    ret

; (top, function, argument). The function does not return.
run_on_stack:
    mov rsp, rdi
    mov rdi, rdx
    call rsi
    ud2
