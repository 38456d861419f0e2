; What the ways into 64-bit mode share: SDM vol. 3A, "Initializing IA-32e Mode". The selectors are processor.h's.
CODE_SELECTOR   equ 0x08
DATA_SELECTOR   equ 0x10
TASK_SELECTOR   equ 0x18
CODE_DESCRIPTOR equ 0x00af9b000000ffff
DATA_DESCRIPTOR equ 0x00cf93000000ffff

IA32_EFER equ 0xc0000080
EFER_LME  equ 1 << 8
CR0_PE    equ 1 << 0
CR0_ET    equ 1 << 4
CR0_PG    equ 1 << 31

; With CR3 and CR4.PAE set; a far jump must follow. It also turns the caches on. Uses EAX, ECX and EDX.
%macro enable_long_mode 0
    mov ecx, IA32_EFER
    rdmsr
    or eax, EFER_LME
    wrmsr
    mov eax, CR0_PE | CR0_ET | CR0_PG
    mov cr0, eax
%endmacro
