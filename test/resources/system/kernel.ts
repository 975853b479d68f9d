// A lab host shares the machine's kernel, so these scripts only change what the host sees of it, by mounts of its own.
import { readFileSync } from 'node:fs';

/**
 * Prepares a `tools` host. /swapfile seems to be in use. `lab_loaded` seems loaded, `lab_idle` not, and `ext4` built in.
 * The files are empty, so no kernel would take them. SELinux is off, and has a saved policy.
 */
export const STAGE_KERNEL = `
touch /swapfile
printf 'Filename Type Size Used Priority\\n/swapfile file 1024 0 -2\\n' >/run/swaps
mount --bind /run/swaps /proc/swaps

mount -t tmpfs tmpfs /sys/module
mkdir /sys/module/lab_loaded
echo live >/sys/module/lab_loaded/initstate
mkdir -p "/lib/modules/$(uname -r)" /etc/modprobe.d /etc/modules-load.d
(cd "/lib/modules/$(uname -r)"
  touch lab-loaded.ko lab-idle.ko modules.order modules.builtin.modinfo
  echo kernel/fs/ext4/ext4.ko >modules.builtin)
echo 'alias nickname lab-loaded' >/etc/modprobe.d/lab.conf
depmod 2>/dev/null

[ ! -d /sys/fs/selinux ] || mount -t tmpfs tmpfs /sys/fs/selinux
cat >/run/lab.cil <<'POLICY'
${readFileSync(new URL('policy.cil', import.meta.url), 'utf8')}POLICY
mkdir /etc/selinux/default
semodule --noreload --install /run/lab.cil
`;
