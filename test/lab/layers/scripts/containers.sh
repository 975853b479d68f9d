#!/bin/sh
# Lets containers run inside a lab host, which has no more privileges than any other: it may not use the kernel's
# keyrings, BPF, or the machine's cgroup controllers.

# With --rootless, runc goes on where it cannot set up a cgroup.
cat >/usr/local/bin/runc <<'SCRIPT'
#!/bin/sh
for word; do
  shift
  set -- "$@" "$word"
  [ "$word" != create ] || set -- "$@" --no-new-keyring
done
exec /usr/sbin/runc --rootless=true "$@"
SCRIPT

# Both mounts are the host's own: its cgroup, and the settings of its network namespace.
cat >/usr/local/bin/prepare-containers <<'SCRIPT'
#!/bin/sh -e
[ ! -d /sys/fs/cgroup/unified ] || mount --bind /sys/fs/cgroup/unified /sys/fs/cgroup
mkdir /run/proc /run/podman
mount -t proc proc /run/proc
mount --bind /run/proc/sys/net /proc/sys/net
umount /run/proc
podman system service --time=0 >/var/log/podman.log 2>&1 &
until [ -S /run/podman/podman.sock ]; do kill -0 $! && sleep 0.05 || exit; done
SCRIPT
chmod 755 /usr/local/bin/runc /usr/local/bin/prepare-containers

cat >/etc/containers/containers.conf <<'CONFIG'
[containers]
cgroups = "no-conmon"
default_sysctls = []
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
keyring = false
pids_limit = 0
[network]
network_backend = "netavark"
[engine]
cgroup_manager = "cgroupfs"
events_logger = "file"
runtime = "runc"
[engine.runtimes]
runc = ["/usr/local/bin/runc"]
CONFIG
printf '[storage]\ndriver = "vfs"\nrunroot = "/run/containers/storage"\ngraphroot = "/var/lib/containers/storage"\n' \
  >/etc/containers/storage.conf
printf '[[registry]]\nlocation = "localhost:5000"\ninsecure = true\n' >/etc/containers/registries.conf.d/lab.conf
printf 'version: 0.1\nstorage: { filesystem: { rootdirectory: /srv/registry } }\nhttp: { addr: "127.0.0.1:5000" }\n' \
  >/etc/docker/registry/config.yml

# The file system of the tests' images. Its `serve` stops at once when it is told to.
mkdir -p /srv/image/bin
cp /bin/busybox /srv/image/bin
for name in sh sleep cat httpd; do ln -s busybox "/srv/image/bin/$name"; done
printf '#!/bin/sh\ntrap exit TERM\ntrap "echo reloaded" HUP\nhttpd -f -h / &\nwhile :; do wait; done\n' >/srv/image/bin/serve
chmod 755 /srv/image/bin/serve
tar -C /srv/image -cf /srv/image.tar .
rm -r /srv/image
