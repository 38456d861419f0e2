#!/usr/bin/env bats
# Faults of the data source, the placement and the machine. records.bats has those of the record.
# shellcheck disable=SC2154 # support.bash sets $log
load ../support

@test "two codes swapped: the tests of both fail, with all that it takes to settle it" {
    boot 1 --machine dmr --fault swap=0x1:0x4 -- 'only=load.l0,load.l1,load.l2,load.l3,load.mmio'
    same "$(tests_with 'fail|inconclusive')" "pnc.load.l0 pnc.load.l2"
    [[ $(lines_of pnc.load.l0) == *'expect=l0 '*'raw=0x4 '*'means=l2'*'fits=no'*'basis='*'cpuid='* ]]
    [[ $(lines_of pnc.load.l2) == *confirmed=*'expect=l2'*'raw=0x1 '*'means=l0 fits=no'*'msr-0x3f4='*'record='* ]]
    [[ $(lines_of pnc.load.l2) != *cpuid=* ]]
}

@test "two codes swapped in 40% of the records" {
    boot 1 --machine spr --fault swap=0x3:0x4:40 -- 'only=load.l1,load.l2,load.l3,load.dram.local'
    same "$(tests_with 'fail|inconclusive')" "glc.load.l2 glc.load.l3"
}

FLAG_TESTS='only=load.l2,load.locked,load.stlb-miss,load.block.*'

@test "a flag stuck off fails its own test alone" {
    for pair in stlb-miss:stlb-miss locked:locked data-block:block.data address-block:block.addr; do
        boot 1 --machine dmr --fault "stuck-off=${pair%:*}" -- "$FLAG_TESTS"
        same "$(tests_with 'fail|inconclusive')" "pnc.load.${pair#*:}"
    done
}

@test "where no event counts blocked loads, their flag stuck off leaves no verdict" {
    boot 3 --machine spr --fault stuck-off=address-block -- "$FLAG_TESTS"
    same "$(tests_with 'fail|inconclusive')" glc.load.block.addr
}

@test "a block flag stuck on fails its own test alone, since any load may be blocked" {
    for pair in data-block:block.data address-block:block.addr; do
        boot 1 --machine spr --fault "stuck-on=${pair%:*}" -- "$FLAG_TESTS"
        same "$(tests_with 'fail|inconclusive')" "glc.load.${pair#*:}"
    done
}

@test "a lock or STLB flag stuck on fails every test whose words it makes false" {
    for flag in locked stlb-miss; do
        boot 1 --machine spr --fault "stuck-on=$flag" -- "$FLAG_TESTS,record.ip"
        same "$(tests_with pass)" "pebs.available glc.record.ip"
        same "$(tests_with inconclusive)" ""
    done
}

# The run ends by itself, nothing fails, and whatever is inconclusive has a cause.
never_fails() {
    boot '0|3' "$@"
    grep -q '^# pebscheck end' "$log"
    same "$(tests_with fail)" ""
    same "$(grep '^# verdict=inconclusive' "$log" | grep -v ' reason="[^"]')" ""
}

@test "prefetchers that stay on" {
    never_fails --machine dmr --fault prefetchers-stay-on
}

@test "caches smaller than CPUID says" {
    never_fails --machine dmr --fault small-caches
}

@test "an SMI storm" {
    never_fails --machine spr --fault smi-storm -- 'only=load.l?,load.peer.*,load.mmio,store.dram,record.*'
    grep -q 'smi_repeats=' "$log"
}

@test "nearly all misses of unknown origin" {
    never_fails --machine snb --fault unknown-misses
    [[ $(lines_of snb.load.dram.local) == *'verdict=inconclusive'*'unknown origin'* ]]
    [[ $(tests_with pass) == *snb.load.l2* ]]
}

@test "a CPU that never starts is done without" {
    boot 0 --machine spr --fault cpu-never-starts=2 -- 'only=load.l2,load.peer.*'
    grep -q '^# cpus_not_answering=2' "$log"
    grep -q 'CPUs that do not answer: 2$' "$log.summary"
    [[ $(tests_with pass) == *glc.load.peer.dirty* ]]
}

@test "a test that cannot do without it is inconclusive, and not skipped" {
    never_fails --machine lnl --fault cpu-never-starts -- 'only=load.l2,load.module.dirty'
    same "$(tests_with inconclusive) / $(tests_with skip)" 'skt.load.module.dirty / lnc.load.module.dirty'
    grep -q 'reason="CPU 4 does not answer"' "$log"
}

@test "a kind of core that never starts leaves no verdict, and the others are still tested" {
    boot 3 --machine lnl --cpus 4 --fault cpu-never-starts -- only=load.l2
    same "$(tests_with inconclusive) / $(tests_with pass)" 'pebs.available / lnc.load.l2'
    grep -q 'reason="CPU 3 does not answer, and may be of a kind' "$log"
}

@test "a CPU that stops answering" {
    never_fails --machine spr --fault cpu-stops=2 -- 'only=load.peer.*,load.l3.shared,load.dram.local'
    grep -q 'reason="CPU 2 does not answer"' "$log"
    [[ $(tests_with pass) == *glc.load.dram.local* && -z $(tests_with skip) ]]
}

panics_inside_a_test() {
    boot 3 --machine dmr --fault "$1"
    [[ $(tests_with pass) == "pebs.available pnc.load.l0"* ]]
    [[ $(lines_of "$(tests_with inconclusive)") == *rip=*'test=pnc.load.'*"panic=\""*"$2"* ]]
    grep -q '^# pebscheck end' "$log"
}

@test "an exception inside a scenario" {
    panics_inside_a_test exception=300 '#UD'
}

@test "a machine check inside a scenario" {
    panics_inside_a_test machine-check=300 '#MC'
}
