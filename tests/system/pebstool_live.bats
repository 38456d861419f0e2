#!/usr/bin/env bats
# pebstool on live input, and the jobs of docs/ci.md.
load ../support
bats_require_minimum_version 1.5.0

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$ROOT/tests/logs/format1-passing.log" pass.log
    cp "$ROOT/tests/logs/format1-failing.log" fail.log
}

is_running() {
    grep -qs '^State:.[RSD]' "/proc/$1/status"
}

@test "a command gets a terminal, and is ended with its children at the closing line" {
    # shellcheck disable=SC2016
    run -0 pebstool check --save saved.log -- sh -c 'test -t 0 && test -t 1 || exit
        trap "" INT TERM HUP; sleep 600 & echo $$ $! >pids; cat pass.log; wait'
    cmp saved.log pass.log
    read -r shell sleeper <pids
    for _ in {1..100}; do
        is_running "$shell" || is_running "$sleeper" || return 0
        sleep 0.1
    done
    false
}

@test "a command that fails is quoted, and its arguments are not" {
    run -3 pebstool check -- sh -c 'echo "Error: no session" >&2' -P secret
    [[ $output == *"Error: no session"* && $output != *secret* ]]
    run -2 pebstool check -- no-such-program
}

@test "at the time limit, what has come is saved and reported" {
    head -n 100 pass.log >cut.log
    run -3 pebstool check --timeout 3 --save saved.log -- sh -c 'cat cut.log; sleep 600'
    [[ $output == *"cut short after pnc."*"time limit"* ]]
    cmp saved.log cut.log
}

@test "standard input is left at the closing line, and an endless line is given up" {
    mkfifo pipe
    exec 8<>pipe
    cat pass.log >&8
    run -0 timeout -s KILL 100 pebstool check - <pipe
    run -3 timeout -s KILL 100 pebstool check /dev/zero
}

@test "a second boot in a pipe counts too" {
    run -1 sh -c 'cat pass.log fail.log | pebstool check -'
}

@test "a serial port is set to its speed, and progress shows on a terminal" {
    run -0 /usr/bin/python3 -c '
import os, subprocess, termios, time
line, port = os.openpty()
screen, terminal = os.openpty()
check = subprocess.Popen(["pebstool", "check", os.ttyname(port), "--baud=57600", "--timeout=100"], stderr=terminal)
os.close(terminal)
while termios.tcgetattr(port)[4] != termios.B57600 and check.poll() is None:
    time.sleep(0.01)
shown = b""
for text in open("pass.log", "rb"):
    os.write(line, text)
    while text.startswith(b"ok") and text.split()[2] not in shown:
        shown += os.read(screen, 4096)
assert b"2 of " in shown
exit(check.wait())'
}

@test "the one-host job tries again after a log without a verdict" {
    # shellcheck disable=SC2016
    sed -n '/^```bash/,/^```$/{/^```/!p}' "$ROOT/docs/ci.md" >nightly
    cat >ipmitool <<'STAND_IN'
#!/bin/bash
[[ $* == *"power cycle" ]] && echo >>boots
[[ $* == *"sol activate" ]] || exit 0
cat pass.log # last night's
(($(wc -l <boots) == 1)) || "$ROOT/qemu/run" --machine dmr -- only=load.l1 "$(grep -o 'tag=.*' node7.ipxe)"
STAND_IN
    chmod +x ipmitool nightly
    ROOT=$ROOT PATH=$PWD:$PATH BOOT_FOLDER=$PWD run -0 ./nightly node7
    same "$(wc -l <boots) $(xmllint --xpath 'count(//testcase)' node7.xml)" "2 2"
}

@test "LAVA's schema accepts the job definitions" {
    run -0 /usr/share/lava-common/lava-schema.py job --strict "$ROOT"/lava/{ipxe,qemu}.yaml
}
