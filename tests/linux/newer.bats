#!/usr/bin/env bats
# Linux 7 from Debian's backports, on the parts that 6.12 does not know.
load support

@test "format 5, three kinds of core: arl-h" {
    linux_agrees newer arl-h 'PEBS fmt5+' lnc "$ONE_SOCKET" skt "$ONE_SOCKET" cmt "$NO_L3"
}

@test "architectural: ptl" { linux_agrees newer ptl 'Architectural PEBS' cgc "$ONE_SOCKET" dkt "$NO_L3"; }
@test "architectural: cwf" { linux_agrees newer cwf 'Architectural PEBS' dkt "$TWO_SOCKETS"; }
@test "architectural: dmr" { linux_agrees newer dmr 'Architectural PEBS' pnc "$TWO_SOCKETS"; }
@test "architectural: nvl" { linux_agrees newer nvl 'Architectural PEBS' cyc "$ONE_SOCKET" arw "$ONE_SOCKET"; }

@test "the check fails on a model that writes wrong addresses" {
    boot_linux newer dmr --fault wrong-address -- only=load.l2
    same "$(patterns_that_are misplaced)" pnc.load.l2
}
