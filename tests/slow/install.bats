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
    mv "$place"/first/build/*.deb "$place/first/build/pebscheck."{bin,efi} "$place"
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

@test "another build of the commit gives the same images" {
    clone second
    as_user make -s -j"$(nproc)" -C "$place/second" build/pebscheck.{bin,efi}
    cmp "$place/pebscheck.bin" "$place/second/build/pebscheck.bin"
    cmp "$place/pebscheck.efi" "$place/second/build/pebscheck.efi"
}

@test "clang's build passes too" {
    clone clang
    as_user make -s -j"$(nproc)" -C "$place/clang" CC=clang
    as_user "$place/clang/qemu/run" --machine dmr >/dev/null
}
