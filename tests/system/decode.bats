#!/usr/bin/env bats
# pebstool decode.
load ../support
bats_require_minimum_version 1.5.0

@test "all 34 of Linux's decode tables come out bit for bit" {
    need_public_data linux-decode
    local table variant operation tables=0
    for table in "$PEBSCHECK_DATA"/linux-decode/*.tsv; do
        IFS=. read -r variant operation _ <<<"${table##*/}"
        local options=(--variant "$variant" --tsv)
        [[ $operation == store ]] && options+=(--store)
        cut -f 1 "$table" | pebstool decode "${options[@]}" | cmp - "$table"
        ((++tables))
    done
    same $tables 34
}

@test "words come as operands, or from standard input as people list them" {
    local expected=$'0x1\t0x10268100142\n0x3\t0x10468100442\n0xffffffffffffff01\t0x10268100142'
    same "$(pebstool decode --variant spr --tsv 1 0x3 0xFFFFFFFFFFFFFF01)" "$expected"
    same "$(printf '\xef\xbb\xbf# words\r\n0x01  3\r\n\r\n 0xffffffffffffff01' | pebstool decode --variant spr --tsv)" "$expected"
    same "$(pebstool decode --variant spr --tsv <<<"$expected")" "$expected"
}

@test "a word is explained field by field, beside Linux's value in perf's wording" {
    run -0 pebstool decode --variant pnc 0x1176
    [[ $output == *"bits 3:0 = 0x6 "*"other CA, non-shared cache"*"bit 4 = 1 "*"another socket"*"bit 12 = 1 "*" locked"* ]]
    [[ $output == *"remote-peer:dirty+locked"*"|LVL Remote L3 hit|SNP HitM or Fwd|"*"|LCK Yes|"*"|Region Other-non-shared-cache" ]]
    run -0 pebstool decode --variant pnc 0x11
    [[ $output == *"meaning              reserved "*"|LVL L0 hit|"* ]]
    run -0 pebstool decode --variant hsw --store 0
    [[ $output == *"|OP STORE|LVL L1 miss|"* ]]
}

@test "a wrong call names its cause" {
    run -2 pebstool decode 1
    [[ $output == *"--variant"*" pnc "* ]]
    run -2 pebstool decode --variant skt 1
    [[ $output == *"its variant is cmt" ]]
    run -2 pebstool decode --variant pnc 0x10000000000000000
    run -2 pebstool decode --variant pnc --tsv <<<$'1\n1c2'
    [[ $output == *"line 2: '1c2' is not"* ]]
    run -2 pebstool decode --variant pnc --tsv <<<0x1,0x10268100142
    [[ $output == *"a list or a table"* ]]
    run -2 pebstool decode --variant pnc </dev/zero
    [[ $output == *"longer than 1 MiB" ]]
}
