#!/bin/sh
# The first process of the lab's namespaces: sets up a network with no way out, then runs COMMAND.
# Usage: enter.sh COMMAND [ARGUMENT...]
set -eu

# Hosts keep their files and systemd-nspawn its locks here, out of the machine's sight.
mount -t tmpfs -o mode=755 lab /run
mkdir /run/lab /run/netns

ip link set lo up
# A bridge without a set address takes its lowest port's, which changes as hosts come and go.
ip link add lab address 02:00:00:00:00:01 type bridge
ip address add 10.77.0.1/16 dev lab
ip link set lab up
# Looking for a host that is not up yet would otherwise take a second a try.
ip ntable change name arp_cache dev lab retrans 50

# No exec: this shell stays, to reap orphans.
"$@" || exit
