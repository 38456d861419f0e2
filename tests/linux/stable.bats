#!/usr/bin/env bats
# Debian 12's Linux 6.12, on each record format of the DS area. It takes every adaptive format for format 4.
load support

@test "format 1: nhm" {
    linux_agrees stable nhm 'PEBS fmt1+' nhm "${TWO_SOCKETS/store.hot store.flushed/}"
}

@test "format 1: Linux meets Sandy Bridge-EP's erratum, which pebscheck works around" {
    boot_linux stable snb
    same "$(patterns_that_are ok)" "$(echo snb.load.{hot,l2,l3,locked} snb.store.{flushed,hot})"
    same "$(patterns_that_are untrue)" "$(echo snb.load.{flushed,peer-dirty,remote,remote-dirty})"
}

@test "format 2: hsw" { linux_agrees stable hsw 'PEBS fmt2+' hsw "$TWO_SOCKETS"; }
@test "format 3: skx" { linux_agrees stable skx 'PEBS fmt3+' skl "$TWO_SOCKETS"; }
@test "format 4: icx" { linux_agrees stable icx 'PEBS fmt4+' icl "$TWO_SOCKETS"; }
@test "format 4: spr" { linux_agrees stable spr 'PEBS fmt4+' glc "$TWO_SOCKETS"; }
@test "format 5: mtl" { linux_agrees stable mtl 'PEBS fmt4+' rwc "$ONE_SOCKET" cmt "$ONE_SOCKET"; }
@test "format 6: lnl" { linux_agrees stable lnl 'PEBS fmt4+' lnc "$ONE_SOCKET" skt "$NO_L3"; }

@test "the check fails on a model that swaps two codes" {
    boot_linux stable spr --fault swap=0x1:0x3 -- 'only=@(load.hot|load.l2|load.l3)'
    same "$(patterns_that_are untrue) / $(patterns_that_are ok)" 'glc.load.hot glc.load.l2 / glc.load.l3'
}
