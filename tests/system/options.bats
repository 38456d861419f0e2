#!/usr/bin/env bats
# The kernel's options, as docs/options.md has them.
# shellcheck disable=SC2154 # support.bash sets $log
load ../support

@test "only= and skip= match with or without the kind" {
    boot 0 --machine adl -- 'only=load.l?,grt.load.uc' 'skip=*.l0,load.l3,load.l4,glc.load.l2'
    same "$(tests_with '[a-z]+')" "pebs.available glc.load.l1 grt.load.l1 grt.load.l2 grt.load.uc"
}

@test "cpu= and repeat= give every test a name of its own" {
    boot 0 --machine spr -- only=load.l2 cpu=1,6 repeat=2
    same "$(tests_with pass)" "pebs.available $(echo glc.load.l2.cpu{1,6}.run1 glc.load.l2.cpu{1,6}.run2)"
    [[ $(lines_of glc.load.l2.cpu6.run2) == '# cpu=6 '* ]]
}

@test "cpu=all samples on every CPU, of either socket" {
    boot 0 --machine spr -- only=load.remote.dirty,load.dram.remote cpu=all
    same "$(tests_with pass | wc -w)" 17
}

@test "tag=, dump=, peer= and size.l0= reach the log" {
    boot 0 --machine dmr -- only=load.l0,load.peer.dirty tag=night-7 dump=2 peer=5 size.l0=16K
    pebstool check --tag night-7 "$log"
    same "$(lines_of pnc.load.l0 | grep -c '^# record=')" 2
    [[ $(lines_of pnc.load.l0) == *' lines=32x128 '* && $(lines_of pnc.load.peer.dirty) == *' holder=5 '* ]]
}

@test "kind= drives a core as another, and the log says so" {
    boot 0 --machine gnr -- only=load.l2 kind=glc
    same "$(tests_with pass)" "pebs.available glc.load.l2"
    grep -q '^# kind=glc .* forced=yes' "$log"
}

@test "a bad option is named, and nothing is measured" {
    for option in onyl=load.l2 only=load.l9 skip='*' cpu=99 peer=99 kind=abacus; do
        boot 3 --machine spr -- "$option"
        same "$(tests_with '[a-z]+')" pebs.available
        grep -qF "$option" <(grep '^# verdict=inconclusive' "$log")
    done
}

@test "a run in which everything is skipped has no verdict" {
    boot 3 --machine spr -- only=load.l0
}
