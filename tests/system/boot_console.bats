#!/usr/bin/env bats
# Finding a serial port, doing without one, and the commands after the closing line.
load ../support
load ../live_machine

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# COM2 is the launcher's port; this adds a COM1.
COM1_TO_FILE=(--serial com2 --qemu-arg=-serial --qemu-arg=file:com1)

@test "a machine with COM2 alone needs no option" {
    boot 0 --machine dmr --serial com2 -- only=load.l2
    grep -q 'console=io:0x2f8 ' "$log"
}

@test "every legacy port that answers gets the log" {
    boot 3 --machine none "${COM1_TO_FILE[@]}"
    grep -q 'console=io:0x3f8,io:0x2f8 ' "$log"
    cmp com1 "$log"
}

@test "console= chooses one port" {
    for console in ttyS1,115200 uart,io,0x2f8; do
        boot 3 --machine none "${COM1_TO_FILE[@]}" -- console=$console
        closed_logs 1
        [[ ! -s com1 ]]
    done
}

@test "a console= that does not answer gives way to a port that does" {
    boot 3 --machine none -- console=ttyS3
    grep -q 'console=io:0x3f8 ' "$log"
}

@test "the SPCR chooses the port, unless console= does" {
    # From offset 36: a 16550, at I/O port 0x2f8.
    { printf '\0\0\0\0\1\10\0\1\370\2' && head -c 34 /dev/zero; } >spcr
    local spcr=(--qemu-arg=-acpitable '--qemu-arg=sig=SPCR,data=spcr')
    boot 3 --machine none "${COM1_TO_FILE[@]}" "${spcr[@]}"
    grep -q 'console=io:0x2f8 ' "$log"
    boot 3 --machine none "${COM1_TO_FILE[@]}" "${spcr[@]}" -- console=ttyS0 exit=qemu
    grep -q 'console=io:0x3f8 ' com1
}

# QEMU's PC has no such UART. Memory that the map does not list, with a line status that says "empty", stands in.
@test "an mmio32 UART's registers are four bytes apart" {
    { head -c 20 /dev/zero && printf '\140'; } >uart && truncate -s 2M uart
    boot 3 --machine none --qemu-arg=-m --qemu-arg=512,slots=1,maxmem=1G \
        --qemu-arg=-object --qemu-arg=memory-backend-file,id=uart,mem-path=uart,size=2M,share=on \
        --qemu-arg=-device --qemu-arg=pc-dimm,memdev=uart,addr=0x100000000 -- console=uart,mmio32,0x100000000 exit=qemu
    [[ ! -s $log ]]
    # The last byte sent; no interrupts; FIFO on; 8N1; DTR and RTS.
    same "$(od -An -tx4 -N20 uart | xargs)" '0000000a 00000000 00000001 00000003 00000003'
}

@test "a stuck UART does not hang the run" {
    mkfifo full
    exec 8<>full
    dd if=/dev/zero of=full oflag=nonblock bs=4096 2>/dev/null || true
    boot 0 --machine dmr --serial com2 --qemu-arg=-serial --qemu-arg=pipe:full -- only=load.l2
    grep -q 'console=io:0x3f8,io:0x2f8 ' "$log"
}

@test "with no UART and no display the run still ends" {
    run "$ROOT/qemu/run" --machine dmr --serial none --raw -- only=load.l2 exit=reboot
    same "$status" 0
}

@test "pace= slows the log down" {
    local start=${EPOCHREALTIME/[.,]/}
    boot 3 --machine none -- pace=1000
    # A busy host only adds to the time.
    ((${EPOCHREALTIME/[.,]/} - start > 900 * $(wc -c <"$log")))
}

@test "after the closing line, commands repeat the log and the run, and stray bytes do nothing" {
    mkfifo uart.in && : >uart.out
    power_on --machine dmr --serial none --qemu-arg=-serial --qemu-arg=pipe:uart -- only=load.l2
    log=uart.out
    await closed_logs 1
    cp uart.out first
    printf '\033[A\r\377\0log\rrun only=load.l1\rpebscheck\rpebscheck logs\r%2000s\rpebscheck log\r' x 1<>uart.in
    await closed_logs 2
    cat first first | cmp - uart.out
    printf '\377pebscheck run only=load.l9\177''1,load.peer.dirty\r\n' 1<>uart.in
    await closed_logs 3
    pebstool check --last uart.out
    same "$(tests_with pass | cut -d ' ' -f 5-)" 'pebs.available pnc.load.l1 pnc.load.peer.dirty'
}

text_screen_shows() {
    monitor 'pmemsave 0xb8000 4000 cells'
    od -An -v -tu1 -w2 cells | awk '{ printf "%c%s", $1, NR % 80 ? "" : "\n" }' | grep -E "$1"
}

@test "VGA text shows the verdicts" {
    power_on --machine dmr --serial none --screen --fault swap=0x1:0x4 -- only=load.l2,load.mmio
    await text_screen_shows '^FAIL: 2 passed, 1 failed'
    await text_screen_shows '^pnc.load.l2 +fail'
    await text_screen_shows '^pnc.load.mmio +pass'
}

@test "screenshots of a laptop under UEFI with no UART pass pebstool check" {
    power_on --machine lnl --boot efi --serial none --screen
    await photographs_are_complete
    pebstool check codes.txt
    grep -v '^QR-Code:PEBSCHECK1/[^/]*/2/' codes.txt >fewer.txt
    run pebstool check fewer.txt
    [[ $status == 3 && $output == *'lack number 2'* ]]
}
