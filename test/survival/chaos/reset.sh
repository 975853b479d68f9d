# shellcheck shell=sh
# Gives a host an empty target disk and state disk. Each part's `before` follows this text.
set -eu
umount --lazy /srv/disk /var/lib/tssh
mount -t tmpfs -o size=2m,mode=755 disk /srv/disk
mount -t tmpfs -o size=2m,mode=700 state /var/lib/tssh
rm -rf /srv/far /srv/log /etc/.tssh-* /etc/default/.tssh-* /etc/apt/sources.list.d/.tssh-* /etc/apt/sources.list.d/chaos.list
mkdir /srv/far /srv/log /srv/disk/data
echo precious >/srv/disk/data/precious

# Arguments: path. Makes a small tree with a subdirectory "sub".
make_tree() {
  mkdir -p "$1/sub"
  seq 2000 >"$1/one"
  seq 1000 >"$1/sub/two"
  echo three >"$1/three"
  ln -s one "$1/link"
  chown plain "$1/three"
}
