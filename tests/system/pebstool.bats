#!/usr/bin/env bats
# pebstool on files. The logs in tests/logs/ were written by the kernel on the machine model, and are never rewritten.
# shellcheck disable=SC2154 # boot sets $log
load ../support
bats_require_minimum_version 1.5.0

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$ROOT/tests/logs/format1-passing.log" pass.log
    cp "$ROOT/tests/logs/format1-failing.log" fail.log
    cp "$ROOT/tests/logs/format1-no-pebs.log" none.log
    head -n 100 pass.log >cut.log
}

verdicts_by_pebstool() {
    pebstool check --json - "$@" 2>/dev/null | jq -r '.logs[].tests[] | "\(.verdict) \(.name)"'
}

@test "kept logs of format 1 give the kernel's verdicts" {
    run -0 pebstool check pass.log
    [[ $output == *"not a hardware result"* ]]
    run -1 pebstool check fail.log
    run -3 pebstool check none.log
    for kept in pass.log fail.log none.log; do
        same "$(verdicts_by_pebstool $kept)" "$(sed -En 's/^# verdict=([a-z]+) test=([^ ]+).*/\1 \2/p' $kept)"
    done
}

@test "prove agrees on passing, failing, cut-short and no-PEBS logs of this build" {
    boot 1 --machine dmr --fault swap=0x1:0x4 -- only=load.l0,load.mmio
    mv "$log" fail.log
    boot 3 --machine none
    mv "$log" none.log
    cp "$(fault_free_log dmr)" pass.log
    head -n 100 pass.log >cut.log
    run -0 prove -e cat pass.log
    run -1 prove -e cat fail.log
    [[ $output == *"Failed test:  2"* ]]
    run -1 prove -e cat none.log
    run -1 prove -e cat cut.log
    run -3 pebstool check cut.log
}

@test "the summary leads with the failure, expected beside observed" {
    run -1 pebstool check cut.log fail.log pass.log
    [[ ${lines[1]} == "FAIL pnc.load.l0: "* && ${lines[2]} == *"expected  l0"* ]]
    [[ ${lines[3]} == *"observed  l2"*"raw 0x4"*contradicts ]]
    same "${lines[-1]}" "3 logs: 1 passed, 1 failed, 1 without a verdict"
}

@test "a failure names the readings that would have fitted, and Linux's misreports are counted" {
    run -1 pebstool check --reading omr-first --json results.json pass.log
    same "$(jq -c '.logs[0].tests[] | select(.name == "pnc.load.l3") | .fitting_readings' results.json)" \
        '["physical","linux"]'
    [[ $output == *"physical, linux would have fitted"* && $output == *"Linux misreports 1 "* ]]
    run -3 pebstool check --reading sdm-2016 pass.log
    run -2 pebstool check --reading no-such-reading pass.log
}

@test "damage is named, and the intact tests still count" {
    sed '/^ok 2 /,/^ok 3 /s/ n=/ n=1/' pass.log >damaged.log
    run -3 pebstool check damaged.log
    [[ ${lines[0]} == "DAMAGED pnc.load.l1: "* ]]
    same "$(verdicts_by_pebstool damaged.log | sed 3d)" "$(verdicts_by_pebstool pass.log | sed 3d)"
}

@test "the worst boot decides, unless one is picked" {
    cat fail.log pass.log >both.log
    run -1 pebstool check both.log
    run -1 pebstool check --first both.log
    run -0 pebstool check --last both.log
    run -0 pebstool check --tag kept both.log
    run -3 pebstool check --tag tonight both.log
    [[ $output == *"no log has the tag 'tonight'"* ]]
    run -2 pebstool diff both.log pass.log
}

@test "a newer format is refused by name" {
    sed 's/pebscheck format=1/pebscheck format=2/' pass.log >newer.log
    run -3 pebstool check newer.log
    [[ $output == *"format version 2"* ]]
}

@test "a baseline passes a known failure, and nothing else" {
    pebstool baseline --output known fail.log
    run -0 pebstool check --expect known fail.log
    run -1 pebstool check --expect known pass.log
    [[ $output == *"pnc.load.l0: an unexpected pass"* ]]
    depart() {
        sed -E "$1" known >edited
        run -1 pebstool check --expect edited fail.log
        [[ $output == *"$2"* ]]
    }
    depart 's/^(pnc.load.l0 +)fail/\1pass/' "pnc.load.l0: a new failure"
    depart 's/^(pnc.load.l0 +fail) 0x4/\1 0x2/' "another wrong code than in the baseline: 0x4"
    depart 's/^(pnc.load.l4 +)skip/\1pass/' "pnc.load.l4: newly skipped"
    depart '1i skt.load.l1 pass' "skt.load.l1: missing"
    head -n -1 fail.log >cut.log
    run -3 pebstool check --expect known cut.log
    run -3 pebstool baseline --output other cut.log
    [[ ! -e other ]]
    echo "pnc.load.l0 passes" >typo
    run -2 pebstool check --expect typo fail.log
    [[ $output == *typo:1:* ]]
}

@test "junitparser sees a suite for each log, and only the passing one green" {
    run -1 pebstool check --junit all.xml pass.log fail.log cut.log none.log
    run -0 /usr/bin/python3 -c '
import junitparser
for suite in junitparser.JUnitXml.fromfile("all.xml"):
    claimed = suite.tests, suite.failures, suite.errors, suite.skipped
    suite.update_statistics()
    assert claimed == (suite.tests, suite.failures, suite.errors, suite.skipped)
    print(suite.name, suite.failures, suite.errors, end="; ")'
    same "$output" "pass.log (emulated) 0 0; fail.log (emulated) 4 0; cut.log (emulated) 0 1; none.log (emulated) 0 2; "
}

@test "JSON holds the words of a failure, and the manual names every member" {
    run -1 pebstool check --json all.json fail.log
    same "$(jq -c '.logs[0].tests[1] | [.name, .verdict, .words[0].raw, .words[0].class]' all.json)" \
        '["pnc.load.l0","fail","0x4","contradicts"]'
    for member in $(jq -r '[.. | objects | keys[]] | unique[]' all.json); do
        grep -qF "\`$member\`" "$ROOT"/docs/{pebstool,log-format}.md
    done
}

@test "diff shows what moved, and is quiet about another seed" {
    run -1 pebstool diff pass.log fail.log
    [[ $output == *"pnc.load.l0: pass -> fail"* && $output == *"pnc.load.l0: code 0x4 (l2"*") share "* ]]
    run -2 pebstool diff pass.log cut.log
    boot 0 --machine dmr --seed 7 -- seed=7
    run -0 pebstool diff "$(fault_free_log dmr)" "$log"
    same "$output" ""
}

@test "records explains the raw records of a failure" {
    run -0 pebstool records --test '*.load.l0' fail.log
    same "$(grep -c '^pnc.load.l0, record' <<<"$output")" 3
    [[ $output == *"data source          0x4"* && $output != *malformed* && $output != *load.l2,* ]]
}

@test "the report is well formed and whole in itself, and text stays text" {
    local odd='<b>&amp;<script>'
    boot 3 --machine none -- "tag=$odd"
    mv "$log" "$odd.log"
    run -0 pebstool report --html fleet.html pass.log fail.log cut.log "$odd.log"
    ask() { xmllint --xpath "$1" fleet.html; }
    same "$(ask 'count(//script | //@src | //link)')" 0
    same "$(ask 'count(//table[@class="matrix"]//td[@class="fail"])')" 4
    same "$(ask 'count(//summary/span[.="emulated"])')" 4
    [[ $(ask 'string(//details[@id="log4"])') == "$odd.log"*"tag: $odd"* ]]
    run -3 pebstool check --junit odd.xml "$odd.log"
    same "$(xmllint --xpath 'string(//property[@name="tag"]/@value)' odd.xml)" "$odd"
}

@test "an output appears whole or not at all, and never in place of a log" {
    mkdir out
    echo old >out/results.xml
    run -2 pebstool check --junit out/results.xml --json out/results.json pass.log absent.log
    same "$(ls out) $(cat out/results.xml)" "results.xml old"
    run -2 pebstool check --junit fail.log pass.log
    cmp fail.log "$ROOT/tests/logs/format1-failing.log"
    run -2 pebstool check --json /dev/full pass.log
}

@test "every command has --help, and the man page names every option" {
    commands=$(pebstool --help | awk '/^  / { print $1 }')
    [[ $commands == *check* ]]
    for command in $commands; do
        run -0 pebstool "$command" --help
        while read -r option; do
            grep -qF -- "${option//-/\\-}" "$ROOT/pebstool/pebstool.1" || same "$option" "in the man page"
        done < <(grep -oP '^  (-., )?\K--[a-z-]+' <<<"$output")
        run -2 pebstool "$command" --no-such-option
    done
}

@test "a large log and much noise fit in 64 MB" {
    grow_log 50 <pass.log >large.log
    head -c 100M /dev/zero | tr '\0' x | cat - large.log | command time -o peak -f %M pebstool check -
    (($(<peak) < 64000))
}
