#!/usr/bin/env bats
# The default run on every model machine.
load ../support

# Each line of skips.txt is a machine, a kind of core, and scenarios that it skips.
pinned_skips() {
    awk -v machine="$1" '$1 == machine { for (i = 3; i <= NF; i++) print $2 "." $i }' "$BATS_TEST_DIRNAME/skips.txt" | sort
}

passes_with_pinned_skips() {
    local machine=$1 kind
    shift
    log=$(fault_free_log "$machine")
    diff <(pinned_skips "$machine") <(tests_with skip | xargs -n 1 | sort)
    same "$(sed -En 's/^# kind=([^ ]+).*/\1/p' "$log" | xargs)" "$*"
    for kind; do
        [[ " $(tests_with pass) " == *" $kind.load.l1 $kind.load.l2 "*" $kind.load.dram.local "* ]]
    done
    grep -q '^#.* emulated="' "$log"
}

@test nhm { passes_with_pinned_skips nhm nhm; }
@test snb { passes_with_pinned_skips snb snb; }
@test hsw { passes_with_pinned_skips hsw hsw; }
@test skl { passes_with_pinned_skips skl skl; }
@test skx { passes_with_pinned_skips skx skl; }
@test icx { passes_with_pinned_skips icx icl; }
@test spr { passes_with_pinned_skips spr glc; }
@test gnr { passes_with_pinned_skips gnr rwc; }
@test srf { passes_with_pinned_skips srf cmt; }
@test cwf { passes_with_pinned_skips cwf dkt; }
@test dmr { passes_with_pinned_skips dmr pnc; }
@test adl { passes_with_pinned_skips adl glc grt; }
@test mtl { passes_with_pinned_skips mtl rwc cmt cmt-lp; }
@test lnl { passes_with_pinned_skips lnl lnc skt; }
@test arl-h { passes_with_pinned_skips arl-h lnc skt cmt; }
@test ptl { passes_with_pinned_skips ptl cgc dkt; }
@test nvl { passes_with_pinned_skips nvl cyc arw; }

scenarios_with() {
    for machine in "${MACHINES[@]}"; do
        tests_with "$1" "$(fault_free_log "$machine")"
    done | xargs -n 1 | cut -d. -f2- | sort -u
}

@test "every scenario passes on some machine" {
    diff <(scenarios_with 'pass|skip') <(scenarios_with pass)
    (($(scenarios_with pass | wc -l) >= 50))
}

@test "dmr passes at least 40 tests" {
    (($(tests_with pass "$(fault_free_log dmr)" | wc -w) >= 40))
}

@test "a passing log of dmr fits in two seconds of a 115200-baud line" {
    (($(wc -c <"$(fault_free_log dmr)") <= 23000))
}

@test "AMD and 32-bit CPUs get a reason in an intact log" {
    for pair in 'EPYC:not an Intel CPU' 'n270:no 64-bit mode'; do
        boot 3 --machine none --qemu-arg=-cpu "--qemu-arg=${pair%:*}"
        grep "^INCONCLUSIVE pebs.available: .*${pair#*:}" "$log.summary"
        same "$(grep -c 'damaged\|cut short' "$log.summary")" 0
    done
}

@test "without PEBS the log says why, and there is no verdict" {
    boot 3 --machine none
    same "$(tests_with '[a-z]+')" pebs.available
    grep -q '^# verdict=inconclusive .* reason="CPU 0: .\+"' "$log"
    grep -q '^# pebscheck end' "$log"
}
