#!/bin/sh
# The mount can't work in a container, and the timers would take apt's lock in the middle of a test.
systemctl mask sys-fs-fuse-connections.mount console-getty.service \
  apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer e2scrub_reap.service

# Tests restart services faster than systemd allows by default.
mkdir -p /etc/systemd/system.conf.d
printf '[Manager]\nDefaultStartLimitIntervalSec=0\n' >/etc/systemd/system.conf.d/lab.conf

# Empty, so that each host makes its own.
: >/etc/machine-id
rm -f /var/lib/dbus/machine-id
