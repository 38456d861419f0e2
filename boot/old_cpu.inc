; A CPU without 64-bit mode can run nothing else of the kernel, so its whole log stands here. The log goes to the text
; screen, and to COM1 and COM2 at the rate that the loader left. EBP holds the image's address.
TEXT_SCREEN equ 0xb8000
ROW_BYTES   equ 2 * 80

refuse_old_cpu:
    lea esi, [ebp + OFFSET(.log)]
    mov ebx, TEXT_SCREEN
    mov ah, 0x07 ; grey on black
.next_row:
    mov edi, ebx
    add ebx, 2 * ROW_BYTES
.next_character:
    lodsb
    test al, al
    jz .halt
    stosw
    mov dx, 0x3f8
    out dx, al
    mov dx, 0x2f8
    out dx, al
    mov ecx, 2000 ; about a microsecond each: more than a character takes at 9600 baud
.wait:
    out 0x80, al
    loop .wait
    cmp al, 10
    je .next_row
    jmp .next_character
.halt:
    hlt
    jmp .halt

.log:
    db 13, 10
    db 'TAP version 13', 13, 10
    db '1..1', 13, 10
    db '# pebscheck format=1', 13, 10
    db '# pebscheck begin crc=64d3c900', 13, 10
    db '# verdict=inconclusive test=pebs.available reason="this CPU has no 64-bit mode" crc=511cae56', 13, 10
    db 'not ok 1 pebs.available', 13, 10
    db '# pebscheck end pass=0 skip=0 inconclusive=1 fail=0 crc=17dbb27c', 13, 10
    db 0
