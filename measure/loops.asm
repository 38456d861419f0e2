; The measured loops. Between the two writes to IA32_PERF_GLOBAL_CTRL they touch no memory but the lines under test, so
; counting events need no correction. Addresses are computed, never loaded: one prefetcher follows stored pointers.
bits 64
default rel

IA32_PERF_GLOBAL_CTRL equ 0x38f

; struct walk, in loops.h
struc walk
    .base:       resq 1
    .stride:     resq 1
    .index_mask: resq 1
    .start:      resq 1
    .step:       resq 1
    .multiplier: resq 1
    .accesses:   resq 1
    .delay:      resq 1
    .enable:     resq 1
endstruc

%define base       rdi
%define stride     rsi
%define index_mask r8
%define position   r9
%define step       r10
%define multiplier r11
%define remaining  r12
%define delay      r13
%define started    r14
%define one        r15
%define zero       ebx
%define address    rdx
%define scratch    rcx

%macro read_clock 0
    lfence
    rdtsc
    lfence
    shl rdx, 32
    or rax, rdx
%endmacro

; Opens a loop and leaves the next line in `address`. The address waits for RAX, where loads leave a zero.
%macro begin_loop 1
%1:
    push rbx
    push r12
    push r13
    push r14
    push r15
    mov stride, [rdi + walk.stride]
    mov index_mask, [rdi + walk.index_mask]
    mov position, [rdi + walk.start]
    mov step, [rdi + walk.step]
    mov multiplier, [rdi + walk.multiplier]
    mov remaining, [rdi + walk.accesses]
    mov delay, [rdi + walk.delay]
    mov eax, [rdi + walk.enable]
    mov edx, [rdi + walk.enable + 4]
    mov base, [rdi + walk.base]
    mov one, 1
    xor zero, zero
    mov ecx, IA32_PERF_GLOBAL_CTRL
    wrmsr
    read_clock
    mov started, rax
    xor eax, eax
align 32
.next:
    ; An odd step, an odd multiplier and each shift-and-XOR permute the indices, so a pass visits each line once.
    add position, step
    mov address, position
    and address, index_mask
    mov scratch, address
    shr scratch, 3
    xor address, scratch
    imul address, multiplier
    and address, index_mask
    mov scratch, address
    shr scratch, 2
    xor address, scratch
    imul address, stride
    add address, base
    add address, rax
%endmacro

%macro sampled 1+
.access:
    %1
.after:
%endmacro

%macro sampled_load 0
    sampled mov eax, [address]
    and eax, zero
%endmacro

%macro end_loop 0
    dec remaining
    jnz .next
    jmp finish
%endmacro

; Three cycles a turn, in the address's own chain of dependence.
%macro hold_back_address 0
    mov scratch, delay
%%turn:
    imul address, one
    dec scratch
    jnz %%turn
%endmacro

section .text

begin_loop plain_load
    sampled_load
end_loop

begin_loop locked
    sampled lock add [address], zero
end_loop

begin_loop block_data
    mov [address], bl
    sampled_load
end_loop

begin_loop block_address
    mov scratch, address
    times 8 imul scratch, one
    mov [scratch], zero
    sampled_load
end_loop

begin_loop race_l1
    prefetcht0 [address]
    hold_back_address
    sampled_load
end_loop

begin_loop race_l2
    prefetcht1 [address]
    hold_back_address
    sampled_load
end_loop

; MFENCE waits for the store; LFENCE keeps the next one from executing, and so from asking for its line, until then.
begin_loop plain_store
    sampled mov [address], zero
    mfence
    lfence
end_loop

finish:
    read_clock
    sub rax, started
    mov started, rax
    xor eax, eax
    xor edx, edx
    mov ecx, IA32_PERF_GLOBAL_CTRL
    wrmsr
    mov rax, started
    pop r15
    pop r14
    pop r13
    pop r12
    pop rbx
    ret

; struct measured_loop, in loops.h
%macro export_loop 1
global %1_loop:data hidden
%1_loop: dq %1, %1.access, %1.after
%endmacro

section .data align=8
export_loop plain_load
export_loop locked
export_loop block_data
export_loop block_address
export_loop race_l1
export_loop race_l2
export_loop plain_store

section .note.GNU-stack noalloc noexec nowrite progbits
