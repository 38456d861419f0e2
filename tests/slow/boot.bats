#!/usr/bin/env bats
# Whole runs by every route, and the firmware and builds that the launcher does not cover.
load ../support
load ../live_machine

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# Usage: plain_qemu ARGUMENT...
# Boots without the launcher and the model, in the background.
plain_qemu() {
    log=$PWD/stdout
    mkfifo monitor.in
    : >monitor.out
    timeout 600 qemu-system-x86_64 -nodefaults -nic none -accel tcg -machine q35 -cpu max -smp 2 -m 512 -display none \
        -serial "file:$log" -monitor pipe:monitor "$@" 3>&- &
    # shellcheck disable=SC2034
    launcher=$!
    await test -e "$log"
}

UEFI=(-bios /usr/share/ovmf/OVMF.fd)
STICK=(-drive 'if=none,id=stick,format=raw,readonly=on,file=fat:stick' -device qemu-xhci -device 'usb-storage,drive=stick')

build_copy() {
    mkdir "$1"
    git -C "$ROOT" ls-files -z | tar -C "$ROOT" --null -T - -c | tar -C "$1" -x
    env -u MAKEFLAGS make -s -C "$1" -j"$(nproc)" COMMIT=test BUILD=build "${@:2}"
}

verdicts() {
    grep -o '^# verdict=[a-z]* test=[^ ]*' "$1"
}

@test "all six routes give the same verdicts on dmr" {
    verdicts "$(fault_free_log dmr)" >direct
    for route in usb-bios usb-uefi efi ipxe-bios ipxe-uefi; do
        boot 0 --machine dmr --boot $route --timeout 900
        verdicts "$log" | diff direct -
    done
}

@test "iPXE delivers only=load.l2 on dmr" {
    for route in ipxe-bios ipxe-uefi; do
        boot 0 --machine dmr --boot $route --timeout 900 -- only=load.l2
        same "$(tests_with pass)" 'pebs.available pnc.load.l2'
    done
}

@test "the ISO's menu starts by itself, on a CD too, with the options baked in" {
    build_copy tree build/pebscheck.iso CMDLINE='tag=baked only=load.*,store.l?'
    for firmware in /usr/share/seabios/bios-256k.bin /usr/share/ovmf/OVMF.fd; do
        plain_qemu -bios $firmware -cdrom tree/build/pebscheck.iso
        await closed_logs 1
        grep -qF 'paced for a slow BMC' "$log"
        grep -F 'options="tag=baked only=load.*,store.l?"' "$log"
        teardown && rm monitor.in "$log"
    done
}

@test "UEFI's own network boot loads the application" {
    mkdir server && cp "$PEBSCHECK_BUILD/pebscheck.efi" server
    plain_qemu "${UEFI[@]}" -netdev user,id=lab,restrict=on,tftp=server,bootfile=pebscheck.efi \
        -device virtio-net-pci,netdev=lab,romfile=,bootindex=0
    await closed_logs 1
    grep -F 'loader="efi"' "$log"
}

@test "the UEFI shell passes options, and 5-level paging is kept on every CPU" {
    mkdir stick && cp "$PEBSCHECK_BUILD/pebscheck.efi" stick
    nasm -f elf64 -I"$ROOT" "$BATS_TEST_DIRNAME/five_levels.asm" -o five_levels.o
    ld -pie --no-dynamic-linker --no-warn-rwx-segments -z noexecstack --hash-style=gnu -T "$ROOT/linker.ld" \
        five_levels.o "$PEBSCHECK_BUILD/kernel/boot/efi_header.asm.o" -o five_levels.elf
    objcopy -O binary five_levels.elf stick/five_levels.efi
    # The header's subsystem: a boot-service driver, which stays in memory.
    printf '\13' | dd of=stick/five_levels.efi bs=1 seek=156 conv=notrunc status=none
    printf 'fs0:\r\nload -nc five_levels.efi\r\npebscheck.efi tag=shell\r\n' >stick/startup.nsh
    plain_qemu "${UEFI[@]}" "${STICK[@]}"
    await closed_logs 1
    grep -F 'cpus=2 loader="efi" options="tag=shell"' "$log"
    same "$(grep -c 'cpus_not_answering\|Bail out' "$log")" 0
    monitor 'info registers -a'
    same "$(grep -cE 'CR4=[0-9a-f]{4}[13579bdf][0-9a-f]{3}' monitor.out)" 2
}

# Debian's ovmf comes with a variable store that trusts a published test key.
@test "Secure Boot refuses the application until it is signed" {
    local secure=(-machine smm=on -global 'driver=cfi.pflash01,property=secure,value=on'
        -drive 'if=pflash,format=raw,readonly=on,file=/usr/share/OVMF/OVMF_CODE_4M.snakeoil.fd'
        -drive 'if=pflash,format=raw,file=variables')
    cp /usr/share/OVMF/OVMF_VARS_4M.snakeoil.fd variables
    install -D "$PEBSCHECK_BUILD/pebscheck.efi" stick/EFI/BOOT/BOOTX64.EFI
    plain_qemu "${secure[@]}" "${STICK[@]}"
    await grep -q 'Access Denied' "$log"
    teardown && rm monitor.in "$log"

    openssl rsa -in /usr/share/ovmf/PkKek-1-snakeoil.key -passin pass:snakeoil -out test.key
    sbsign --key test.key --cert /usr/share/ovmf/PkKek-1-snakeoil.pem --output stick/EFI/BOOT/BOOTX64.EFI \
        "$PEBSCHECK_BUILD/pebscheck.efi"
    plain_qemu "${secure[@]}" "${STICK[@]}"
    await closed_logs 1
}

@test "screenshots of a BIOS framebuffer give the log too" {
    power_on --machine skl --boot usb-bios --serial none --screen
    await photographs_are_complete
    pebstool check codes.txt
}
