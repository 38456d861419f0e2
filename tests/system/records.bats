#!/usr/bin/env bats
# Faults of the record, the buffer and the PMU's registers. machines.bats has the fault-free runs.
# shellcheck disable=SC2154 # support.bash sets $log
load ../support

# Usage: only_these_fail MACHINE FAULT TEST...
only_these_fail() {
    boot 1 --machine "$1" --fault "$2" -- 'only=record.*'
    same "$(tests_with 'fail|inconclusive')" "${*:3}"
}

@test "a wrong address" {
    only_these_fail snb wrong-address snb.record.address
    only_these_fail dmr wrong-address pnc.record.address
    [[ $(lines_of pnc.record.address) == *'record='*'records wrong: address 0x'*', expected 0x'* ]]
}

@test "a wrong IP, with and without an eventing IP" {
    only_these_fail nhm wrong-ip nhm.record.ip
    only_these_fail spr wrong-ip glc.record.ip
}

@test "a wrong register, in both orders of registers" {
    only_these_fail skl wrong-register skl.record.gpr
    [[ $(lines_of skl.record.gpr) == *'wrong: rbx 0x'* ]]
    only_these_fail dmr wrong-register=6 pnc.record.gpr
    [[ $(lines_of pnc.record.gpr) == *'wrong: rsi 0x'* ]]
}

@test "a wrong XMM register" {
    only_these_fail icx wrong-xmm icl.record.xmm
    only_these_fail cwf wrong-xmm=0 dkt.record.xmm
}

@test "wrong branches, from both sorts of LBR" {
    only_these_fail icx wrong-lbr icl.record.lbr
    only_these_fail dmr wrong-lbr pnc.record.lbr
}

@test "a wrong time stamp" {
    only_these_fail skx wrong-tsc skl.record.tsc
    only_these_fail dmr wrong-tsc pnc.record.tsc
}

@test "a wrong counter snapshot, in format 6 and architectural records" {
    only_these_fail lnl wrong-counter lnc.record.counters skt.record.counters
    only_these_fail dmr wrong-counter pnc.record.counters
}

# Usage: fails_showing_the_pmu MACHINE FAULT REASON TEST...
fails_showing_the_pmu() {
    local test tests=("${@:4}")
    boot 1 --machine "$1" --fault "$2" -- "only=$(IFS=, && echo "${tests[*]}")"
    grep -q '^# pebscheck end' "$log"
    same "$(tests_with fail)" "${tests[*]}"
    for test in "${tests[@]}"; do
        [[ $(lines_of "$test") == *'counter='*' status=0x'*' index=0x'*"$3"* ]]
    done
}

@test "a counter that overflows with no record" {
    fails_showing_the_pmu hsw no-record 'overflowed and no record' hsw.{load.l2,store.l1,record.{ip,period,pmi,full}}
    fails_showing_the_pmu dmr no-record 'overflowed and no record' pnc.{load.l2,store.l1,record.{ip,period,pmi,full}}
}

@test "a record of size zero" {
    fails_showing_the_pmu spr zero-size 'size is zero' glc.{load.l2,record.ip}
    fails_showing_the_pmu dmr zero-size 'size is zero' pnc.{load.l2,record.ip}
}

@test "a record that claims too much room" {
    fails_showing_the_pmu spr overrun-size 'a record ' glc.{load.l2,record.ip}
    fails_showing_the_pmu dmr overrun-size 'a record ' pnc.{load.l2,record.ip}
}

@test "a buffer written past its end" {
    fails_showing_the_pmu skl buffer-overrun 'past its end' skl.record.full
    only_these_fail dmr buffer-overrun pnc.record.full
}

@test "SMIs never fail a record test" {
    for machine in nhm dmr; do
        boot '0|3' --machine $machine --fault smi-storm -- 'only=record.*'
        same "$(tests_with fail)" ""
    done
}

@test "a record test that goes wrong amid SMIs is repeated, and is then inconclusive" {
    boot 3 --machine nhm --fault smi-storm=60 --fault wrong-ip -- only=record.ip
    [[ $(lines_of nhm.record.ip) == *'attempts=4'*'SMIs disturbed all'* ]]
}

@test "counters left running by firmware are reported, disturb nothing, and are handed back" {
    for machine in nhm snb icx dmr; do
        boot 0 --machine $machine --fault firmware-counters --statistics -- 'only=load.l2,load.peer.dirty,record.*'
        grep -q 'firmware-counters=0x600000008 ' "$log"
        grep -q 'changed-msrs=none' "$log.summary"
    done
}

@test "an optional register that faults is reported and done without" {
    for msr in 0x34 0x1a6; do
        boot 0 --machine skx --fault msr-gp=$msr -- 'only=load.l2,load.dram.local,record.ip'
        grep -q "faulting-msrs=$msr" "$log"
    done
}

@test "a PEBS register that faults is named, and gives no verdict" {
    boot 3 --machine spr --fault msr-gp=0x3f2 -- 'only=load.l2,record.ip'
    same "$(tests_with inconclusive)" "glc.load.l2 glc.record.ip"
    [[ $(lines_of glc.record.ip) == *msr-refused=0x3f2* ]]
}
