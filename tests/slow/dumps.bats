#!/usr/bin/env bats
# The whole suite on the model, posing as each real machine that is supported.
# shellcheck disable=SC2154 # support.bash sets $log
load ../support

passes_as() {
    need_public_data cpuid
    boot 0 --machine "$1" --cpuid "$PEBSCHECK_DATA/cpuid/$2.txt"
    pebstool identify --json "$PEBSCHECK_DATA/cpuid/$2.txt" | jq -r '.kinds[].name' | while read -r kind; do
        [[ " $(tests_with pass) " == *" $kind.load.l1 $kind.load.l2 "*" $kind.load.dram.local "* ]]
    done
}

@test Nehalem-EP { passes_as nhm nehalem-ep-2s; }
@test "Sandy Bridge-EP" {
    passes_as snb sandybridge-ep-2s
    grep -q '^# kind=snb .* note=' "$log"
}
@test Haswell-EP { passes_as hsw haswell-ep-e5-2660v3-2s; }
@test Skylake { passes_as skl skylake-i7-6700k; }
@test Skylake-SP { passes_as skx skylake-sp-6146-2s-smt-off; }
@test "Ice Lake-SP" { passes_as icx icelake-sp-6336y-2s; }
@test "Ice Lake-D" { passes_as icx icelake-d-1718t-hypervisor; }
@test "Alder Lake" { passes_as adl alderlake-i9-12900k; }
@test "Alder Lake, P-cores alone" { passes_as adl alderlake-i5-12400-p-only; }
@test "Alder Lake-N" { passes_as adl alderlake-n-n305; }
@test "Sapphire Rapids" { passes_as spr sapphirerapids-max9460-2s; }
@test "Emerald Rapids" { passes_as spr emeraldrapids-4514y-2s; }
@test "Granite Rapids" { passes_as gnr graniterapids-658x; }
@test "Meteor Lake" { passes_as mtl meteorlake-155h; }
@test "Lunar Lake" { passes_as lnl lunarlake-288v; }
@test "Arrow Lake-H" { passes_as arl-h arrowlake-h-285h; }
@test "Panther Lake" { passes_as ptl pantherlake-355; }
@test "Wildcat Lake" { passes_as ptl wildcatlake-350; }
