#!/usr/bin/env bats
# pebstool identify, on real machines' CPUID dumps and ACPI tables.
load ../support
bats_require_minimum_version 1.5.0

MADE_UP=$ROOT/tests/fuzz/seeds/dump/made-up-hybrid.txt

# Usage: field JQ-FILTER ARGUMENT...
field() {
    pebstool identify --json "${@:2}" | jq -r "$1"
}

@test "sockets and CPUs are those of the index of the dumps" {
    need_public_data cpuid
    local file sockets cpus dumps=0
    while IFS=$'\t' read -r file _ _ _ sockets cpus _; do
        same "$file $(field '"\(.sockets) \(.logical_cpus)"' "$PEBSCHECK_DATA/cpuid/$file")" "$file $sockets $cpus"
        ((++dumps))
    done < <(tail -n +2 "$PEBSCHECK_DATA/cpuid/index.tsv")
    same $dumps 24
}

@test "each dump has its kinds, variants and record formats, or is not supported" {
    need_public_data cpuid
    local kinds='if .supported then [.kinds[] | "\(.cpus)x\(.name)/\(.variant)/\(.pebs.format)"] | join(" ") else "-" end'
    while read -r dump expected; do
        same "$dump $(field "$kinds" "$PEBSCHECK_DATA/cpuid/$dump.txt")" "$dump $expected"
    done <<'DUMPS'
harpertown-e5462-2s          -
nehalem-ex-x7560-hypervisor  -
knightslanding-7290          -
goldmont-c3958               -
tremont-n6005                -
amd-zen4-raphael             -
nehalem-ep-2s                16xnhm/nhm/1
sandybridge-ep-2s            32xsnb/snb/1
haswell-ep-e5-2660v3-2s      40xhsw/hsw/2
skylake-i7-6700k             1xskl/skl/3
skylake-sp-6146-2s-smt-off   24xskl/skx/3
icelake-sp-6336y-2s          96xicl/icx/4
icelake-d-1718t-hypervisor   8xicl/icx/4
sapphirerapids-max9460-2s    160xglc/spr/4
emeraldrapids-4514y-2s       64xglc/spr/4
graniterapids-658x           48xrwc/gnr/5
alderlake-i9-12900k          16xglc/glc/4 8xgrt/grt/4
alderlake-i5-12400-p-only    12xglc/glc/4
alderlake-n-n305             8xgrt/grt/4
meteorlake-155h              12xrwc/rwc/5 8xcmt/cmt/5 2xcmt-lp/cmt/5
lunarlake-288v               4xlnc/lnc/6 4xskt/cmt/6
arrowlake-h-285h             6xlnc/lnc/5 8xskt/cmt/5 2xcmt/cmt/5
pantherlake-355              4xcgc/lnc/15 4xdkt/cmt/15
wildcatlake-350              2xcgc/lnc/15 4xdkt/cmt/15
DUMPS
}

@test "what was assumed, and early microcode, are said" {
    need_public_data cpuid
    run -0 pebstool identify "$PEBSCHECK_DATA/cpuid/sandybridge-ep-2s.txt"
    [[ $output == *"microcode 0x50b"*"an early stepping"*"format 1 (assumed)"*"lacks MSR 0x345"* ]]
    run -0 pebstool identify "$PEBSCHECK_DATA/cpuid/skylake-i7-6700k.txt"
    [[ $output == *"format 3;"*"The dump has one CPU"* && $output != *0x345* ]]
}

@test "the plan names what runs, and why the rest does not" {
    run -0 pebstool identify - <"$MADE_UP"
    [[ $output == *"cgc: Cougar Cove"*"L0 48 KiB, L1 192 KiB"*" load.peer.dirty "*"load.remote.dirty: one socket"* ]]
    same "$(field '.kinds[1].scenarios[] | select(.name == "load.l3") | "\(.runs) \(.reason)"' "$MADE_UP")" \
        "false this core has no L3"
}

@test "an unknown model shows its raw identity, and --kind tries it" {
    sed 's/eax=0x000c06c0/eax=0x00500f72/' "$MADE_UP" >"$BATS_TEST_TMPDIR/new"
    run -0 pebstool identify "$BATS_TEST_TMPDIR/new"
    [[ $output == *"family 0x14, model 0x7, stepping 2"*"not supported: unknown CPU model"* ]]
    same "$(field '[.supported, .kinds[].variant] | @json' "$BATS_TEST_TMPDIR/new")" "[false,null,null]"
    same "$(field '[.kinds[].supported] | @json' --kind pnc "$BATS_TEST_TMPDIR/new")" "[true,false]"
}

@test "ACPI tables give the CPUs, nodes and console of their index" {
    need_public_data acpi
    local machine cpus nodes spcr machines=0
    while IFS=$'\t' read -r machine _ cpus _ _ nodes _ _ spcr _; do
        [[ $spcr == - || $spcr == *" 0x0" ]] && spcr=null
        same "$machine $(field '.acpi | "\(.enabled_cpus) \(.numa_nodes) \(.spcr_address)"' \
            --acpi "$PEBSCHECK_DATA/acpi/$machine")" "$machine $cpus ${nodes%% *} ${spcr##* }"
        ((++machines))
    done < <(tail -n +2 "$PEBSCHECK_DATA/acpi/index.tsv")
    same $machines 8
}

@test "a damaged table is named, and costs only the scenarios that need it" {
    need_public_data acpi
    local tables=$BATS_TEST_TMPDIR/tables dump=$PEBSCHECK_DATA/cpuid/haswell-ep-e5-2660v3-2s.txt
    local runs='[.kinds[0].scenarios[] | select(.name | test("^load.dram.(local|remote)$")) | .runs] | @json'
    cp -r --no-preserve=mode "$PEBSCHECK_DATA/acpi/supermicro-x10dai" "$tables"
    same "$(field "$runs" --acpi "$tables" "$dump")" "[true,true]"
    truncate -s 1000 "$tables/SRAT.dat"
    same "$(field "$runs" --acpi "$tables" "$dump")" "[true,false]"
    [[ $(field .acpi.refused --acpi "$tables") == SRAT:* ]]
}

@test "a wrong call names its cause" {
    run -2 pebstool identify
    run -2 pebstool identify "$ROOT/LICENSE"
    [[ $output == *"cpuid -r"* ]]
    run -2 pebstool identify - < <(head -n 25 "$MADE_UP")
    [[ $output == *"incomplete"* ]]
    run -2 pebstool identify --acpi "$ROOT/docs"
    [[ $output == *"no binary ACPI table"* ]]
}

@test "a failing log serves as a dump" {
    local log
    boot 1 --machine spr --fault swap=0x1:0x3 -- only=load.l2
    same "$(field '.kinds[] | "\(.name) \(.variant) \(.caches.l2)"' "$log")" "glc spr 2097152"
}
