# shellcheck shell=bash
# shellcheck source=tests/support.bash
source "$(dirname "${BASH_SOURCE[0]}")/../support.bash"

# The patterns that a core runs, by what its machine has.
# shellcheck disable=SC2034
{
    NO_L3='load.hot load.locked load.l2 load.flushed store.hot store.flushed'
    ONE_SOCKET="$NO_L3 load.l3 load.peer-dirty"
    TWO_SOCKETS="$ONE_SOCKET load.remote load.remote-dirty"
}

# Warnings that concern QEMU's board or the CPU's known bugs, and the tails of lines that Linux split. Any other fails.
UNRELATED='mtrr: |Unknown NUMA node|acpi/hmat: |hrtimer: interrupt took|APIC calibration|data leaks? possible'
UNRELATED+='|CPA detected W\^X|\] +#[0-9 #]+$|Intel PMU driver\.$'

# Usage: boot_linux stable|newer MACHINE [QEMU-RUN-OPTION...]
# The judge's lines are then in the file $judged.
boot_linux() {
    [[ -s $PEBSCHECK_BUILD/linux/vmlinuz-$1 ]] || skip "Debian's $1 kernel could not be fetched"
    cd "$BATS_TEST_TMPDIR" || return
    "$ROOT/tests/linux/boot" "$1" --machine "$2" --late-caches --records records "${@:3}" | tr -d '\r' >console
    same "$(grep '^kernel <[0-4]>' console | grep -vE "$UNRELATED")" ''
    judged=$PWD/judged
    "$PEBSCHECK_BUILD/linux/judge" console records >"$judged" || (($? == 1))
    grep -qx end console
}

# Usage: patterns_that_are JUDGEMENT
patterns_that_are() {
    awk -v wanted="^($1)\$" '$2 ~ wanted { print $1 }' "$judged" | sort | xargs
}

# Usage: linux_agrees stable|newer MACHINE BANNER KIND PATTERNS [KIND PATTERNS]...
linux_agrees() {
    boot_linux "$1" "$2"
    grep "Performance Events: .*$3" console
    cat "$judged"
    local expected='' pattern
    for ((first = 4, second = 5; second <= $#; first += 2, second += 2)); do
        for pattern in ${!second}; do expected+="${!first}.$pattern"$'\n'; done
    done
    same "$(patterns_that_are ok)" "$(sort <<<"$expected" | xargs)"
    same "$(patterns_that_are 'differs|misplaced|scarce|untrue')" ''
}
