#!/usr/bin/env bats
# What users get from a clone of the last commit: builds, an installation and a package.
load ../support

# Usage: as_user COMMAND...
# With nothing of this build's environment, and never as root.
as_user() {
    local become=()
    ((EUID)) || become=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    "${become[@]}" env -i PATH=/usr/bin:/bin HOME="$place" "$@"
}

clone() {
    git clone -q "file://$ROOT" "$place/$1"
    ((EUID)) || chown -R nobody "$place"
}

setup_file() {
    place=$(mktemp -d) && export place
    clone first
    as_user make -s -j"$(nproc)" -C "$place/first" install deb PREFIX="$place/prefix"
    mv "$place"/first/build/*.deb "$place"
    rm -rf "$place/first"
}

teardown_file() {
    rm -rf "$place"
}

@test "the installation passes on dmr with the checkout gone" {
    as_user "$place/prefix/bin/pebscheck-qemu" --machine dmr >/dev/null
    ls "$place"/prefix/share/{man/man1/pebstool.1,pebscheck/pebscheck.{bin,efi,iso,ipxe}}
}

@test "so does the package" {
    dpkg-deb --extract "$place"/*.deb "$place/package"
    as_user "$place/package/usr/bin/pebscheck-qemu" --machine dmr --boot efi >/dev/null
    [[ $(dpkg-deb --field "$place"/*.deb Depends) == *libglib* ]]
}

@test "two builds of the commit give the same images, with gcc and with clang" {
    for compiler in gcc clang; do
        for copy in $compiler $compiler-again; do
            clone "$copy"
            as_user make -s -j"$(nproc)" -C "$place/$copy" CC=$compiler build/pebscheck.{bin,efi}
        done
        cmp "$place/$compiler"{,-again}/build/pebscheck.bin
        cmp "$place/$compiler"{,-again}/build/pebscheck.efi
    done
}

@test "clang's build passes too" {
    clone clang-whole
    as_user make -s -j"$(nproc)" -C "$place/clang-whole" CC=clang
    as_user "$place/clang-whole/qemu/run" --machine dmr >/dev/null
}
