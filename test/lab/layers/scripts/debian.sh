#!/bin/sh
useradd --create-home --shell /bin/bash --password '*' deploy
useradd --create-home --shell /bin/sh --password '*' plain
echo 'deploy ALL=(ALL:ALL) NOPASSWD: ALL' >/etc/sudoers.d/deploy
chmod 440 /etc/sudoers.d/deploy

# Each host gets a key of its own when it starts.
rm /etc/ssh/ssh_host_*
sed -i '/^Subsystem/d' /etc/ssh/sshd_config

# Unlike file:, copy: keeps apt's lists as they were until the next update, as a real mirror does.
echo 'deb [trusted=yes] copy:/srv/apt ./' >/etc/apt/sources.list
