#!/bin/sh
# Sets a host up once, for all its seeds.
set -eu
service cron stop
mkdir -p /srv/disk /var/lib/tssh
mount -t tmpfs disk /srv/disk
mount -t tmpfs state /var/lib/tssh
# Only net.* belongs to the host's own namespace, so the other kernel parameters stay read-only.
mount --bind /proc/sys/net /proc/sys/net
mount -o remount,bind,rw /proc/sys/net
useradd --no-create-home --home-dir /srv/disk/guest guest
git init -q /srv/origin
cd /srv/origin
seq 3000 >one
seq 2000 >two
git add .
git -c user.name=test -c user.email=test@localhost commit -q -m 'Add two files'
