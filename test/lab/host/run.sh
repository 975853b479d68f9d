#!/bin/sh
# One host's life. It runs as the first process of its own mount and PID namespaces, so ending it undoes everything.
# FOLDER holds the host's keys. BOOT is "init", or a command that starts an SSH server in the background.
# Usage: run.sh FOLDER NAME ADDRESS LAYERS BOOT
set -eu
folder=$1 name=$2 address=$3 layers=$4 boot=$5
id=host$(basename "$folder")
root=$folder/root
umask 022

mkdir "$root" "$folder/changes" "$folder/work"
mount -t overlay -o "lowerdir=$layers,upperdir=$folder/changes,workdir=$folder/work,xino=on" host "$root"

echo "$name" >"$root/etc/hostname"
printf '127.0.0.1 localhost\n%s %s\n' "$address" "$name" >"$root/etc/hosts"
install -D -m 600 "$folder/host_key" "$root/etc/ssh/ssh_host_ed25519_key"
install -m 644 "$folder/host_key.pub" "$root/etc/ssh/ssh_host_ed25519_key.pub"
grep -E ':/(root|home/[^:]+):' "$root/etc/passwd" | while IFS=: read -r _ _ uid gid _ home _; do
  install -d -m 700 -o "$uid" -g "$gid" "$root$home/.ssh"
  install -m 600 -o "$uid" -g "$gid" "$folder/identity.pub" "$root$home/.ssh/authorized_keys"
done

ip netns add "$id"
ip link add "$id" type veth peer name eth0 netns "$id"
ip link set "$id" master lab up
ip -n "$id" -batch - <<COMMANDS
link set lo up
address add $address/16 dev eth0
link set eth0 up
COMMANDS

if [ "$boot" = init ]; then
  set -- --boot --console=passive
else
  set -- --as-pid2 --console=pipe /bin/sh -c "$boot && exec tail -f /dev/null"
fi

# systemd-nspawn wants a cgroup with nobody else in it, and asks for a reboot by exit 133.
# CAP_NET_ADMIN lets a host load firewall rules, which apply only to its own network namespace.
# Swap and modules belong to the machine's kernel, so their system calls are refused.
boots=0
status=133
while [ "$status" = 133 ]; do
  boots=$((boots + 1))
  status=0
  (
    IFS=:
    for cgroup in $TSSH_LAB_CGROUPS; do
      mkdir -p "$cgroup/$id-$boots"
      echo 0 >"$cgroup/$id-$boots/cgroup.procs"
    done
    exec systemd-nspawn --quiet --directory="$root" --machine="$id" --hostname="$name" \
      --network-namespace-path="/run/netns/$id" --register=no --keep-unit --settings=no \
      --capability=CAP_NET_ADMIN --system-call-filter='~@swap @module' \
      --link-journal=no --resolv-conf=off --timezone=off "$@"
  ) || status=$?
done
exit "$status"
