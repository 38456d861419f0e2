# shellcheck shell=bash
# What the system tests share. They may be started from any folder.
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export PEBSCHECK_BUILD=${PEBSCHECK_BUILD:-$ROOT/build} PEBSCHECK_DATA=${PEBSCHECK_DATA:-$ROOT/../shared/data}
PATH=$PEBSCHECK_BUILD:$PATH

# shellcheck disable=SC2034
MACHINES=(nhm snb hsw skl skx icx spr gnr srf cwf dmr adl mtl lnl arl-h ptl nvl)

# Usage: boot STATUS ARGUMENT...
# Calls qemu/run and demands that exit status. The serial log is then in the file $log.
boot() {
    local expected=$1 status=0
    shift
    log=$(mktemp -p "${BATS_TEST_TMPDIR:-}")
    "$ROOT/qemu/run" "$@" >"$log" 2>"$log.summary" || status=$?
    [[ $status =~ ^($expected)$ ]] && return
    echo "qemu/run $* exited with $status, not $expected:" >&2
    head -n 60 "$log.summary" >&2
    return 1
}

# Usage: fault_free_log MACHINE
# Prints the path of a passing default log of that machine. It boots once for each build.
fault_free_log() {
    local build kept
    build=$(cd "$PEBSCHECK_BUILD" && cat pebscheck.bin pebscheck-qemu ./*.so "$ROOT"/qemu/machines/{,*/}*.ini | cksum)
    kept=$PEBSCHECK_BUILD/logs/${build% *}/$1.log
    mkdir -p "${kept%/*}"
    (flock 9 && { [[ -s $kept ]] || { boot 0 --machine "$1" && mv "$log" "$kept"; }; }) 9>"$kept.lock" && echo "$kept"
}

# Usage: tests_with VERDICT [LOG]
# Prints the names of the tests that have that verdict, on one line.
tests_with() {
    sed -En "s/^# verdict=($1) test=([^ ]+).*/\2/p" "${2:-$log}" | xargs
}

# Usage: lines_of TEST [LOG]
# Prints that test's details and result.
lines_of() {
    tr -d '\r' <"${2:-$log}" | awk -v name="$1" '{ lines = lines $0 "\n" }
        /^(not )?ok / { if ($3 == name || $4 == name) printf "%s", lines; lines = "" }'
}

# Usage: same TEXT EXPECTED
same() {
    [[ $1 == "$2" ]] || { printf 'got:      %s\nexpected: %s\n' "$1" "$2" >&2 && return 1; }
}

need_public_data() {
    [[ -d $PEBSCHECK_DATA/$1 ]] || skip "no public data in $PEBSCHECK_DATA/$1"
}
