; The loops of the record tests; loops.h says what they promise.
bits 64
default rel

IA32_PERF_GLOBAL_CTRL equ 0x38f

; struct lap
struc lap
    .enable: resq 1
    .rflags: resq 1
    .rip:    resq 1
    .rax:    resq 1
    .rcx:    resq 1
    .rdx:    resq 1
    .rbx:    resq 1
    .rsp:    resq 1
    .rbp:    resq 1
    .rsi:    resq 1
    .rdi:    resq 1
    .r8:     resq 8
    .xmm:    resq 32
endstruc

%macro counted 1+
    %assign instructions instructions + 1
    %1
%endmacro

; The address waits for the load before: one load at a time has a steady latency.
%macro prepare_load 0
    counted and edx, 0
    counted add rsi, rdx
%endmacro

%macro prepare_store 0
    counted mov rdx, r8
    counted not rdx
%endmacro

; The operation, and its one instruction.
%macro define_loop 2+
%1_loop:
    push rbx
    push rbp
    push r12
    push r13
    push r14
    push r15
    mov [rdi + lap.rsp], rsp
    mov rbx, [rdi + lap.rbx]
    mov rbp, [rdi + lap.rbp]
    %assign n 0
    %rep 16
        movdqu xmm %+ n, [rdi + lap.xmm + 16 * n]
        %if n >= 8
            mov r %+ n, [rdi + lap.r8 + 8 * (n - 8)]
        %endif
        %assign n n + 1
    %endrep
    mov eax, [rdi + lap.enable]
    mov edx, [rdi + lap.enable + 4]
    mov rdi, [rdi + lap.rdi]
    mov ecx, IA32_PERF_GLOBAL_CTRL
    wrmsr
    xor ecx, ecx

    %assign instructions 0
.turn:
    counted mov esi, ecx
    counted and esi, 31
    counted shl esi, 12
    counted mov eax, ecx
    counted shr eax, 2
    counted and eax, 7 * 8
    counted add esi, eax
    counted add rsi, rbp
    prepare_%1
    counted lea rax, [rcx + 2 * rcx]
    counted add rax, rbx
    counted cmp eax, eax
    counted stc
.access:
    counted %2
.to_access equ instructions + 1
.after_access:
    %rep 4
        counted nop
    %endrep
    counted paddq xmm0, xmm1
    counted inc rcx
.first_from:
    counted jmp .first_to
    ud2
.first_to:
    counted cmp rcx, rdi
.second_from:
    counted jmp .second_to
    ud2
.second_to:
    ; Keeps the next branch's source apart from this one's target.
    counted nop
.last_from:
    counted jb .turn
.per_turn equ instructions
    jmp finish
%endmacro

; struct marked_loop
%macro describe_loop 1
    dq %1, %1.access, %1.after_access
    dq %1.last_from, %1.turn, %1.second_from, %1.second_to, %1.first_from, %1.first_to
    dq %1.per_turn, %1.to_access
%endmacro

section .text

define_loop load, mov rdx, [rsi]
define_loop store, mov [rsi], rdx

finish:
    mov ecx, IA32_PERF_GLOBAL_CTRL
    xor eax, eax
    xor edx, edx
    wrmsr
    pop r15
    pop r14
    pop r13
    pop r12
    pop rbp
    pop rbx
    ret

section .data align=8
global marked_loops:data hidden
marked_loops:
    describe_loop load_loop
    describe_loop store_loop

section .note.GNU-stack noalloc noexec nowrite progbits
