#!/usr/bin/env bats
# Other parties' readings of the model's words, and pebstool disputes.
load ../support
bats_require_minimum_version 1.5.0

# Usage: verdict_under READING LOG TEST
verdict_under() {
    pebstool check --json - --reading "$1" "$2" 2>/dev/null |
        jq -r --arg name "$3" '.. | objects | select(.name? == $name) | .verdict'
}

# Usage: fails_only_historically READING MACHINE TEST
fails_only_historically() {
    log=$(fault_free_log "$2")
    same "$(verdict_under linux "$log" "$3")" pass
    same "$(verdict_under "$1" "$log" "$3")" fail
    run -1 pebstool check --reading "$1" "$log"
}

# Usage: disputes_of LOG
# Checks the width, and leaves the text on one line in $output.
disputes_of() {
    run -0 pebstool disputes "$1"
    (($(wc -L <<<"$output") <= 72))
    output=$(tr -s ' \n' ' ' <<<"$output")
    [[ $output == *"not a hardware result"* ]]
}

@test "omr-first fails load.l3 on dmr" { fails_only_historically omr-first dmr pnc.load.l3; }
@test "omr-review fails load.l3 on dmr" { fails_only_historically omr-review dmr pnc.load.l3; }
@test "linux-pre-skylake fails load.remote.dirty on skx" {
    fails_only_historically linux-pre-skylake skx skl.load.remote.dirty
}
@test "linux-pre-lunarlake fails load.l2 on lnl" { fails_only_historically linux-pre-lunarlake lnl lnc.load.l2; }
@test "sdm-2016 fails load.peer.clean on snb" { fails_only_historically sdm-2016 snb snb.load.peer.clean; }

@test "a machine that follows the 2016 manual fails, and that reading is named and fits" {
    boot 1 --machine snb-sdm2016 -- 'only=load.peer.*'
    run -1 pebstool check "$log"
    [[ $output == *sdm-2016* ]]
    run -0 pebstool check --reading sdm-2016 "$log"
    disputes_of "$log"
    [[ $output == *"5, 6 and 7 mean? Supports the 2016 manual"* ]]
}

@test "a table tries a patch, and judges only its own rows, operation and cores" {
    log=$(fault_free_log lnl)
    cd "$BATS_TEST_TMPDIR"
    seq 0 255 | pebstool decode --variant lnc --tsv >lnc.load.tsv
    same "$(verdict_under lnc.load.tsv "$log" lnc.load.l0)" fail
    sed -i 's/^0x1\t.*/0x1\t0x10e68100042/; s/$/\r/' lnc.load.tsv
    run -0 pebstool check --reading lnc.load.tsv "$log"
    same "$(verdict_under lnc.load.tsv "$log" lnc.load.l0)" pass
    for test in lnc.load.locked lnc.store.l1 skt.load.l2; do
        same "$test $(verdict_under lnc.load.tsv "$log" $test)" "$test skip"
    done
    cp lnc.load.tsv lnc.store.tsv
    same "$(verdict_under lnc.store.tsv "$log" lnc.store.l2)" fail
}

@test "a bad reading is refused by its cause" {
    log=$(fault_free_log snb)
    run -2 pebstool check --reading sdm "$log"
    [[ $output == *"neither a file nor a reading"*sdm-2016* ]]
    run -2 pebstool check --reading <(printf '0x1\t0x42\n0x2\n') "$log"
    [[ $output == *"line 2: expected a raw word and its data_src"* ]]
    run -2 pebstool check --reading <(printf '0x1\t0x42\n1\t0x142\n') "$log"
    [[ $output == *"line 2: 0x1 already has another value" ]]
    run -2 pebstool check --reading /dev/null "$log"
    run -3 pebstool check --reading omr-first "$log"
}

@test "disputes: Linux calls remote DRAM a remote L3 on snb" {
    disputes_of "$(fault_free_log snb)"
    [[ $output == *'snb.load.dram.remote'*': 0xb '*'"remote DRAM'*'Linux reports "Remote L3 hit'* ]]
    [[ $output == *"5, 6 and 7 mean? Supports Linux"* ]]
}

@test "disputes: Linux shows MMIO as RAM on dmr, and check counts it" {
    disputes_of "$(fault_free_log dmr)"
    [[ $output == *'misreports 1 of'*'pnc.load.mmio: 0x107 '*'"MMIO"; Linux reports "RAM hit'* ]]
    run -0 pebstool check "$(fault_free_log dmr)"
    [[ $output == *"pebstool disputes"* ]]
}

@test "disputes: Linux merges L0 with L1 on lnl" {
    disputes_of "$(fault_free_log lnl)"
    [[ $output == *'lnc.load.l0: 0x1 '*'"L0"; Linux reports "L1 hit'* ]]
}
