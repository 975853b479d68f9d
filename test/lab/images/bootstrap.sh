#!/bin/sh
# Builds the bottom layer, a minimal Debian, in FOLDER/root.
# Usage: bootstrap.sh FOLDER
set -eu
root=$1/root

# The machine's own Debian mirror if it has one, else debootstrap's default.
# shellcheck disable=SC2016 # The $(...) is apt's format, not the shell's.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Codename: bookworm' | grep '^http' | head -n 1)
debootstrap --variant=minbase bookworm "$root" ${mirror:+"$mirror"}

# Only layer builds may use the mirror: a running host has no network.
mv "$root/etc/apt/sources.list" "$root/etc/apt/layer-build.list"
find "$root/var/cache/apt" "$root/var/lib/apt/lists" -type f -delete
echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/unsafe-io"
rm -f "$root/etc/resolv.conf"
: >"$root/etc/resolv.conf"
: >"$root/etc/hosts"
