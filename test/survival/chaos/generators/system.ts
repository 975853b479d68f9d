// The functions that change the system's own files, or that run commands beside their file operations.
import { editOf } from './edits.js';
import type { Generators } from './part.js';

const HOSTS = '127.0.0.1 localhost\n192.0.2.6 old\n';
const SOURCES = '/etc/apt/sources.list.d/chaos.list';
const REPOSITORY = 'deb [trusted=yes] copy:/srv/repository ./';

export const systemGenerators: Generators = {
  'alias.present': () => editOf('/etc/aliases', 'old: root\n', { name: 'new', target: 'root' }),
  'alias.absent': () => editOf('/etc/aliases', 'old: root\n', { name: 'old' }),
  'host.present': () => editOf('/etc/hosts', HOSTS, { name: 'new', ip: '192.0.2.7' }),
  'host.absent': () => editOf('/etc/hosts', HOSTS, { name: 'old', ip: '192.0.2.6' }),
  'host.only': () => editOf('/etc/hosts', HOSTS, { name: '192.0.2.6', hostnames: ['new'] }),
  'network.system': () => editOf('/etc/hostname', '# Ours\nold\n', { hostname: 'new' }),
  'locale.system': () => editOf('/etc/default/locale', 'LANG=C\n', { name: 'C.UTF-8' }),
  'pkgrepo.managed': () => editOf(SOURCES, '# Ours\n', { name: REPOSITORY, file: SOURCES, refresh: false }),
  'pkgrepo.absent': () => ({
    args: { name: REPOSITORY, refresh: false },
    before: `echo '${REPOSITORY}' >${SOURCES}`,
    system: [SOURCES],
  }),

  'timezone.system': () => ({
    args: { name: 'Asia/Tokyo' },
    before: 'ln -sf /usr/share/zoneinfo/Etc/UTC /etc/localtime; echo Etc/UTC >/etc/timezone',
    system: ['/etc/localtime', '/etc/timezone'],
  }),

  'sysctl.present': ({ dir }) => ({
    args: { name: 'net.core.somaxconn', value: 777, config: `${dir}/sysctl.conf` },
    before: 'echo 4096 >/proc/sys/net/core/somaxconn',
    system: ['/proc/sys/net/core/somaxconn'],
    byCommand: ['/proc/sys/net/core/somaxconn'],
  }),

  'mount.mounted': ({ dir }) => ({
    args: { name: `${dir}/mnt`, device: 'tmpfs', fstype: 'tmpfs', mkmnt: true, config: `${dir}/fstab` },
    before: 'echo "# mounts" >fstab',
    byCommand: ['mnt'],
  }),
  'mount.unmounted': ({ dir }) => ({
    args: { name: `${dir}/mnt`, persist: true, config: `${dir}/fstab` },
    before: 'mkdir mnt; mount -t tmpfs tmpfs mnt; echo "tmpfs $PWD/mnt tmpfs defaults 0 0" >fstab',
    byCommand: ['mnt'],
  }),

  'git.latest': ({ dir }) => ({
    args: { name: '/srv/origin', target: `${dir}/clones/app` },
    byCommand: ['clones/app'],
  }),

  // The account exists, and its home does not.
  'user.present': () => ({
    args: { name: 'guest' },
    system: ['/srv/disk/guest'],
    byCommand: ['/srv/disk/guest'],
  }),
};
