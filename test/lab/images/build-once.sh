#!/bin/sh
# Runs a builder unless FOLDER exists. FOLDER appears by a rename, so it is whole or absent.
# Usage, with FOLDER's lock held: build-once.sh FOLDER BUILDER [ARGUMENT...]
set -eu
folder=$1
builder=$2
shift 2
[ ! -d "$folder" ] || exit 0

umask 022
rm -rf "$folder.partial"
mkdir "$folder.partial"
# debootstrap fetches with wget, which knows nothing of apt's proxy setting.
eval "$(apt-config shell http_proxy Acquire::http::Proxy)"
export http_proxy
# The namespaces take the builder's mounts and processes with them, however it ends.
setpriv --pdeathsig KILL unshare --mount --pid --uts --fork --kill-child --mount-proc \
  sh "$builder" "$folder.partial" "$@" >"$folder.log" 2>&1 || {
  tail -n 30 "$folder.log" >&2
  exit 1
}
mv "$folder.partial" "$folder"
