#!/usr/bin/env bats
# Slices of `make sweep` and `make soak`.
load ../support

@test "every swap of two codes fails a test, or is known to be inseparable" {
    "$ROOT/tests/sweep/sweep" 8 20
}

@test "other seeds give no failure and nothing inconclusive" {
    "$ROOT/tests/sweep/soak" {2..18}
}
