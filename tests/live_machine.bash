# shellcheck shell=bash
# For tests that talk to a machine while it runs. Load it after support.bash.

# Usage: power_on ARGUMENT...
# Starts qemu/run in the background. Its serial output collects in the file $log.
power_on() {
    cd "$BATS_TEST_TMPDIR" || return
    log=$PWD/stdout
    mkfifo monitor.in
    : >monitor.out
    "$ROOT/qemu/run" --raw --timeout 900 --qemu-arg=-monitor --qemu-arg=pipe:monitor "$@" >"$log" 3>&- &
    launcher=$!
}

teardown() {
    [[ -z ${launcher:-} ]] || { kill "$launcher" 2>/dev/null && wait "$launcher"; } || true
}

# Usage: await COMMAND...
# Repeats the command until it succeeds, for as long as the machine runs.
await() {
    until "$@"; do
        kill -0 "$launcher" || { echo "The machine ended before: $*" >&2 && return 1; }
        sleep 0.2
    done
}

prompts_exceed() {
    (($(grep -c '^(qemu)' monitor.out) > $1))
}

# Usage: monitor COMMAND
# Runs a command of QEMU's monitor to its end. The answers collect in monitor.out.
monitor() {
    await prompts_exceed 0
    local before
    before=$(grep -c '^(qemu)' monitor.out)
    echo "$1" 1<>monitor.in
    await prompts_exceed "$before"
}

# Usage: closed_logs COUNT
closed_logs() {
    (($(grep -c '^# pebscheck end.*'$'\r' "$log") >= $1))
}

# Adds the QR codes of one more screenshot to codes.txt, and succeeds once none is missing.
photographs_are_complete() {
    sleep 1
    monitor 'screendump screen.ppm'
    zbarimg --quiet --nodbus -Sdisable -Sqrcode.enable screen.ppm >>codes.txt &&
        ! pebstool check codes.txt 2>&1 | grep -q 'photographs lack'
}
