#!/usr/bin/env bats
# lava/qemu.yaml under LAVA's own dispatcher.
load ../support
bats_require_minimum_version 1.5.0

setup() {
    [[ $(command -v lava-run) && $EUID == 0 ]] || skip "lava-run (lava-dispatcher) must be installed, and run as root"
    cd "$BATS_TEST_TMPDIR" || return
    cp "$PEBSCHECK_BUILD"/pebscheck{.bin,-model.so,-spr.settings} .
    sed -E "s#/usr/(share|lib)/pebscheck#$PWD#" "$ROOT/lava/qemu.yaml" >job.yaml
    echo "{dispatcher_ip: 127.0.0.1, dispatcher_download_dir: $PWD}" >dispatcher.yaml
    # A LAVA server would make the device from the job's context.
    /usr/bin/python3 -c '
import os, yaml
context = yaml.safe_load(open("job.yaml"))["context"]
qemu = {"command": os.path.abspath("console"), "extra": context["extra_options"],
        "options": ["-nographic -monitor none -nic none -m %d" % context["memory"]]}
constants = {"spawn_maxread": 4092, "failure_retry": 1, "boot_retry": 1}
print(yaml.dump({"available_architectures": ["amd64"], "constants": constants, "actions": {
    "deploy": {"methods": {"image": None}}, "boot": {"methods": {"qemu": {"parameters": qemu}}}}}))' >device.yaml
}

# Usage: job STATUS FILTER
# Runs the job on a console whose output passes through the filter.
job() {
    printf '#!/bin/bash\ntimeout --foreground 600 qemu-system-x86_64 "$@" > >(%s)\n' "$2" >console
    chmod +x console
    run "-$1" lava-run --job-id "$$" --output-dir out --device device.yaml --dispatcher dispatcher.yaml job.yaml
    echo "$output" >job.log
}

cases_with() {
    grep -oP "\"test_case_id\": \"\\K[^\"]+(?=.*\"result\": \"$1\")" job.log | xargs
}

@test "a passing run completes, with a case for each test" {
    job 0 cat
    same "$(cases_with pass)" "$(tests_with pass "$(fault_free_log spr)")"
    same "$(cases_with skip)" "$(tests_with skip "$(fault_free_log spr)")"
    pebstool check --tag lava job.log
}

@test "a failing run fails, even if the console loses a result" {
    pebscheck-qemu --machine spr --fault swap=0x1:0x3 --print-settings >pebscheck-spr.settings
    job 1 "sed -u '/^not ok .*load.l2/d'"
    [[ $(cases_with fail) == *glc.load.l1* ]]
    grep "a test of pebscheck failed" out/result.yaml
}

@test "a run that is cut short fails" {
    # shellcheck disable=SC2016
    job 1 'sed -u 60q; kill $$'
    [[ $(cases_with pass) == "pebs.available glc.load.l1"* ]]
    run -3 pebstool check job.log
}
