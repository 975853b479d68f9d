#!/bin/sh
# The very versions that are installed must be on offer.
apt-get install openssh-server dash bash coreutils
cd /srv/apt || exit
apt-get download openssh-server dash bash coreutils
# apt would read the %3a of an epoch as an escape.
for deb in ./*%*.deb; do mv "$deb" "$(echo "$deb" | tr % _)"; done
