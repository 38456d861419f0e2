#!/usr/bin/env bats
# The machine model is as awkward and as strict as silicon. probe.c has the steps.
# shellcheck disable=SC2154 # support.bash sets $log
load ../support

# Usage: probe MACHINE STEP...
probe() {
    boot 0 --machine "$1" --kernel "$PEBSCHECK_BUILD/probe.bin" -- "${@:2}"
    grep -q '^end' "$log"
}

# Usage: stops_with MESSAGE STEP...
stops_with() {
    boot 3 --machine spr --kernel "$PEBSCHECK_BUILD/probe.bin" -- "${@:2}"
    grep "^model: .*$1" "$log.summary"
}

# Usage: samples [AWK-CONDITION]
samples() {
    tr -d '\r' <"$log" | awk '$1 == "sample" { raw = $2; latency = $3; size = $4; count += '"${1:-1}"' } END { print +count }'
}

# Usage: percent AWK-CONDITION
percent() {
    echo $((100 * $(samples "$1") / $(samples)))
}

L1='raw == "0x1"' FILL_BUFFER='raw == "0x2"' DRAM='raw == "0xa"'

@test "one seed gives one log, and another seed another" {
    boot 0 --machine spr --seed 7 -- 'only=load.l?,load.peer.*'
    local first=$log
    boot 0 --machine spr --seed 7 -- 'only=load.l?,load.peer.*'
    cmp "$first" "$log"
    boot 0 --machine spr --seed 8 -- 'only=load.l?,load.peer.*'
    [[ $(cat "$first") != $(cat "$log") ]]
}

@test "the folder that holds the image does not change the log" {
    boot 0 --machine spr
    local first=$log moved="$BATS_TEST_TMPDIR/another, longer name"
    mkdir "$moved"
    cp -rL "$PEBSCHECK_BUILD"/{pebscheck.bin,pebscheck-qemu,pebscheck-model.so,pebstool,machines} "$moved"
    PEBSCHECK_BUILD=$moved boot 0 --machine spr
    cmp "$first" "$log"
}

@test "a naive streaming loop hits the fill buffer, with or without prefetchers" {
    probe spr begin flushed:8
    (($(percent "$FILL_BUFFER") > 70))
    probe spr no-prefetch begin flushed:8
    (($(percent "$FILL_BUFFER") > 70))
}

@test "a load to each line reaches DRAM only with the prefetchers off" {
    probe spr begin flushed:64
    (($(percent "$DRAM") < 10))
    probe spr no-prefetch begin flushed:64
    (($(percent "$DRAM") > 85))
}

@test "about one load in a hundred is tagged; some words stray, and some latencies are far out" {
    probe spr begin hot{,,,,,,,,,,,,,,,,,,,}
    local loads_a_tag=$((20 * 262144 / 38 / $(samples)))
    ((loads_a_tag > 90 && loads_a_tag < 110))
    (($(percent "$L1") >= 90 && $(percent "$L1") <= 97))
    (($(samples 'raw == "0x0"') && $(samples "$L1 && latency > 200")))
}

@test "the latency threshold keeps fast loads out" {
    probe spr begin:40 hot
    (($(samples) < 4))
}

@test "a core that sleeps deeply loses its caches" {
    probe spr begin sleepy
    (($(percent "$L1") < 10))
}

@test "SMIs come now and then" {
    grep -q smi_repeats= "$(fault_free_log dmr)"
}

@test "some architectural records come in fragments" {
    probe dmr begin hot hot hot
    (($(percent 'size > 128') > 0 && $(percent 'size == 128') > 50))
}

@test "a register or a bit that the part lacks raises #GP" {
    probe dmr rdmsr:0x3f1 rdmsr:0x3f4 rdmsr:0x1a6 wrmsr:0x1a4:0x1 wrmsr:0x1a4:0x100000
    same "$(grep -o '#GP 0x[0-9a-f]*' "$log" | xargs)" '#GP 0x3f1 #GP 0x1a6 #GP 0x1a4'
    probe spr rdmsr:0x3f1 rdmsr:0x3f4 wrmsr:0x3f1:0x8000000000000000
    same "$(grep -o '#GP 0x[0-9a-f]*' "$log" | xargs)" '#GP 0x3f4 #GP 0x3f1'
}

@test "without the load-latency enable bit there are no records" {
    probe skl begin wrmsr:0x3f1:0x800000008 hot
    (($(samples) > 50))
    probe skl begin wrmsr:0x3f1:0x8 hot
    same "$(samples)" 0
}

@test "counter 0 samples loads on Haswell, and not on Sandy Bridge" {
    local on_counter_0=(begin wrmsr:0x186:0x4301cd wrmsr:0xc1:0xffffffdb wrmsr:0x3f1:0x100000001 enable:1 hot)
    probe hsw "${on_counter_0[@]}"
    (($(samples)))
    probe snb "${on_counter_0[@]}"
    same "$(samples)" 0
}

@test "without the auxiliary event, Sapphire Rapids gives bad words and Granite Rapids good ones" {
    probe spr begin enable:0x8 hot
    same "$(samples "$L1")" 0
    probe gnr begin enable:0x8 hot
    (($(percent "$L1") > 85))
}

@test "a page mapped both write-back and uncacheable stops the model" {
    stops_with 'mapped both uncacheable' alias
}

@test "an unsafe device read stops the model, and a safe one does not" {
    stops_with 'unsafe device read' begin device:0xfe000000
    probe spr begin device:0xfed00000 device:0xfec00000
}

@test "a QEMU that fails the self-test is named" {
    run timeout 20 qemu-system-x86_64 -nodefaults -nic none -accel tcg -display none \
        -plugin "$PEBSCHECK_BUILD/pebscheck-model.so,settings=$PEBSCHECK_BUILD/pebscheck-spr.settings"
    [[ $status == 1 && $output == *'QEMU 7.2.'*'is not supported (it must run with -icount'* ]]
}

@test "a QEMU that crashes is reported, and gives no verdict" {
    printf '#!/bin/sh\nkill -ABRT $$\n' >"$BATS_TEST_TMPDIR/qemu-system-x86_64"
    chmod +x "$BATS_TEST_TMPDIR/qemu-system-x86_64"
    PATH=$BATS_TEST_TMPDIR:$PATH boot 3
    grep 'QEMU died' "$log.summary"
}

@test "a wrong call is named, with exit status 2" {
    local call
    for call in '--machine abacus' '--fault gremlins' '--fault swap=1' '--boot floppy' '--cpuid /nowhere' '--seed x' \
        '--kernel /nowhere'; do
        # shellcheck disable=SC2086
        boot 2 $call
        [[ -s $log.summary && ! -s $log ]]
    done
}
