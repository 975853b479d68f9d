#!/bin/sh
# An upgrade takes less time than a second debootstrap, and keeps the parents' users and settings.
sed -i 's/ bookworm / trixie /' /etc/apt/layer-build.list
printf 'path-exclude=/usr/share/%s/*\n' doc info locale man >/etc/dpkg/dpkg.cfg.d/small
apt-get update --error-on=any
UCF_FORCE_CONFFOLD=1 apt-get -o DPkg::Options::=--force-confold dist-upgrade

# The upgrade makes host keys, and the repository's packages are Debian 12's.
rm -f /etc/ssh/ssh_host_* /srv/apt/*.deb
