#!/bin/sh
# Indexes the .deb files beside this script as an apt repository. Hosts have it as /srv/apt/reindex.
set -eu
cd "$(dirname "$0")"

sha256() { sha256sum "$1" | cut -d ' ' -f 1; }

for deb in *.deb; do
  [ -f "$deb" ] || continue
  dpkg-deb --field "$deb"
  printf 'Filename: ./%s\nSize: %s\nSHA256: %s\n\n' "$deb" "$(stat -c %s "$deb")" "$(sha256 "$deb")"
done >Packages
printf 'Date: %s\nSHA256:\n %s %s Packages\n' "$(date -Ru)" "$(sha256 Packages)" "$(stat -c %s Packages)" >Release
