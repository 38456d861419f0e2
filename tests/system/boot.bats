#!/usr/bin/env bats
# The images, the ways in, and machines of unusual sizes.
# shellcheck disable=SC2154 # support.bash sets $log
load ../support
load ../live_machine

# Usage: arrives_by ROUTE LOADER
arrives_by() {
    boot 0 --machine dmr --boot "$1" -- only=load.l2
    grep -F "loader=\"$2\" options=\"only=load.l2\"" "$log"
    same "$(tests_with pass)" 'pebs.available pnc.load.l2'
    grep -q 'product="QEMU' "$log"
    same "$(grep -c 'refused_tables\|cpus_not_answering' "$log")" 0
}

@test "the direct route delivers its options" { arrives_by direct multiboot1; }
@test "the ISO on USB under a BIOS delivers its options" { arrives_by usb-bios multiboot2-bios; }
@test "the ISO on USB under UEFI delivers its options" { arrives_by usb-uefi multiboot2-uefi; }
@test "the EFI application reads its options from a file" { arrives_by efi efi; }

# iPXE's waits take long on the model: tests/slow/boot.bats runs them there.
@test "iPXE delivers its options under a BIOS and under UEFI" {
    boot 3 --machine none --boot ipxe-bios -- only=load.l2 tag=a
    grep -F 'loader="multiboot1" options="only=load.l2 tag=a"' "$log"
    boot 3 --machine none --boot ipxe-uefi -- only=load.l2 tag=a
    grep -F 'loader="efi" options="only=load.l2 tag=a"' "$log"
}

@test "the ISO is at most 6 MB" {
    (($(stat -c %s "$PEBSCHECK_BUILD/pebscheck.iso") <= 6000000))
}

@test "the EFI application suits firmware that enforces permissions" {
    run objdump -p -h "$PEBSCHECK_BUILD/pebscheck.efi"
    [[ $output == *NX_COMPAT* ]]
    same "$(grep 'CODE$' <<<"$output" | xargs)" 'CONTENTS, ALLOC, LOAD, READONLY, CODE'
}

@test "128 MiB of RAM are enough" {
    boot 0 --machine skl --memory 128 -- 'only=load.l?,load.dram.local,load.uc,load.stlb-miss'
    same "$(tests_with pass | wc -w)" 8
}

@test "with 16 GiB, memory above 4 GiB is used" {
    boot 0 --machine spr --memory 16384 -- only=load.dram.remote dump=1
    pebstool records "$log" | grep -E 'address.*0x0*[2-4][0-9a-f]{8}\b'
}

@test "one CPU tests what it can alone" {
    boot 0 --machine skl --cpus 1 -- only=load.l2,load.peer.dirty
    same "$(tests_with pass) / $(tests_with skip)" 'pebs.available skl.load.l2 / skl.load.peer.dirty'
}

@test "240 CPUs all start, and the last one measures" {
    boot 0 --machine skl --cpus 240 -- only=load.l2 cpu=239
    grep -q ' cpus=240 ' "$log"
    same "$(grep -c cpus_not_answering "$log")" 0
    same "$(tests_with pass)" 'pebs.available skl.load.l2.cpu239'
}

@test "with x2APIC on at entry, other CPUs start and interrupts arrive" {
    boot 0 --machine dmr --x2apic -- only=load.remote.dirty,record.pmi
    same "$(tests_with pass)" 'pebs.available pnc.load.remote.dirty pnc.record.pmi'
}

@test "exit=reboot resets the machine after the closing line" {
    power_on --machine none --qemu-arg=-action --qemu-arg=reboot=reset -- exit=reboot
    await closed_logs 2
}

@test "a mistyped option is named, and nothing is measured" {
    boot 3 --machine dmr -- onyl=load.l2
    grep 'bad option onyl=load.l2' "$log.summary"
    same "$(tests_with 'pass|fail')" ''
}

@test "the log names product and firmware, and no serial number" {
    boot 3 --machine none --qemu-arg=-smbios --qemu-arg=type=0,vendor=Firm,version=2.1,date=01/02/2026 \
        --qemu-arg=-smbios --qemu-arg=type=1,manufacturer=Maker,product=R7,serial=SECRET,sku=SECRET
    grep -F 'product="Maker R7" firmware="Firm 2.1 01/02/2026"' "$log"
    same "$(grep -c SECRET "$log")" 0
}

@test "a malformed ACPI table is named and the run goes on" {
    head -c 40 /dev/zero >"$BATS_TEST_TMPDIR/mrrm"
    boot 0 --machine spr --qemu-arg=-acpitable --qemu-arg="sig=MRRM,data=$BATS_TEST_TMPDIR/mrrm" -- only=load.dram.remote
    grep -F 'refused_tables="MRRM: malformed entries"' "$log"
}

@test "without ACPI the boot CPU runs alone, on an assumed clock" {
    boot 3 --machine none --qemu-arg=-machine --qemu-arg=pc,acpi=off
    grep -F 'refused_tables="ACPI: not found"' "$log"
    grep -q 'tsc_source=assumed' "$log"
    closed_logs 1
}

@test "the TSC's rate needs no PIT and no HPET" {
    boot 3 --machine none --qemu-arg=-machine --qemu-arg=pit=off,hpet=off --qemu-arg=-icount --qemu-arg=0,sleep=off
    # Under -icount the TSC counts nanoseconds.
    grep -E 'tsc_khz=(99[5-9]|100[0-4])[0-9]{3} tsc_source=pm-timer' "$log"
}

@test "real machines' ACPI tables are read as iasl read them" {
    need_public_data acpi
    local machines=0
    while IFS=$'\t' read -r machine _ cpus _ _ nodes _ _ spcr _; do
        [[ $spcr == *' 0x'[1-9a-f]* ]] || spcr=null
        same "$machine $(pebstool identify --json --acpi "$PEBSCHECK_DATA/acpi/$machine" |
            jq -r '.acpi | "\(.enabled_cpus) \(.numa_nodes) \(.spcr_address)"')" "$machine $cpus ${nodes%% *} ${spcr#* }"
        machines=$((machines + 1))
    done < <(tail -n +2 "$PEBSCHECK_DATA/acpi/index.tsv")
    ((machines >= 8))
}
