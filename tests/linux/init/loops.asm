; See loops.h.
bits 64
default rel

; Its name, and its one access.
%macro define_loop 2+
section .text
%1_run:
    dec rdx
    xor eax, eax
    ; No two XMM registers are alike, so that a mix-up shows.
    movq xmm0, rdi
    movlhps xmm0, xmm0
    %assign n 1
    %rep 15
        %assign before n - 1
        movdqa xmm %+ n, xmm %+ before
        paddq xmm %+ n, xmm0
        %assign n n + 1
    %endrep
.turn:
    lea rax, [rax + 4 * rax + 1]
    and rax, rdx
    mov r8, rax
    imul r8, rsi
    add r8, rdi
.access:
    %2
.after_access:
    dec rcx
    jnz .turn
    ret

section .data align=8
global %1
%1: dq %1_run, %1_run.access, %1_run.after_access
%endmacro

define_loop load_loop, mov r9, [r8]
define_loop locked_loop, lock xadd [r8], r9
define_loop store_loop, mov [r8], r9

section .note.GNU-stack noalloc noexec nowrite progbits
