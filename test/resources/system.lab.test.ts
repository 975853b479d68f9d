import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../engine/scene.js';
import { startHost } from '../lab/index.js';
import { failure, settle } from './settle.js';

let host, apply;
beforeAll(async () => {
  host = await startHost('sysvinit');
  ({ apply } = sceneOn(host));
});

test('names are added to and taken from the hosts file, which keeps its layout', async () => {
  host.write(
    '/etc/hosts',
    '# 10.0.0.9 db\n127.0.0.1  localhost\n10.0.0.1\tDB old  # rack 1\n10.0.0.2 gone\nfd00:0::1 six',
  );
  const { steps } = await settle(
    apply,
    `
db: { host.present: { ip: [10.0.0.7, 'fd00::1'], clean: true } }
cache: { host.present: { ip: 10.0.0.1 } }
mail: { host.present: { ip: 10.0.0.8, comment: relay } }
gone: host.absent
old: { host.absent: { ip: 10.0.0.99 } }
`,
  );
  expect(host.sh('cat /etc/hosts')).toBe(
    '# 10.0.0.9 db\n127.0.0.1  localhost\n10.0.0.1 old cache  # rack 1\nfd00:0::1 six db\n10.0.0.7\tdb\n10.0.0.8\tmail # relay\n',
  );
  expect(steps.db.changes).toEqual({ db: { old: ['10.0.0.1'], new: ['fd00::1', '10.0.0.7'] } });
});

test('an address gets exactly the given names, in their order', async () => {
  host.write(
    '/etc/hosts',
    '# 10.0.0.1 x\n10.0.0.1   a Old  # rack 1\n10.0.0.10 a\n10.0.0.1 b\nfd00:0::1 q p\n10.0.0.2 gone\n10.0.0.3 S\n10.0.0.3 t\n',
  );
  const { steps } = await settle(
    apply,
    `
10.0.0.1: { host.only: { hostnames: [b, a] } }
six: { host.only: { name: 'fd00::1', hostnames: [p, q] } }
10.0.0.2: { host.only: { hostnames: [] } }
10.0.0.4: { host.only: { hostnames: new } }
`,
  );
  const same = await apply('10.0.0.3: { host.only: { hostnames: [s, t] } }');
  expect(same.steps['10.0.0.3'].status).toBe('ok');
  expect(host.sh('cat /etc/hosts')).toBe(
    '# 10.0.0.1 x\n10.0.0.1   b a  # rack 1\n10.0.0.10 a\nfd00:0::1 p q\n10.0.0.3 S\n10.0.0.3 t\n10.0.0.4\tnew\n',
  );
  expect(steps['10.0.0.1'].changes).toEqual({ '10.0.0.1': { old: 'a Old b', new: 'b a' } });
});

test('a kernel parameter is set and saved, and one that the kernel refuses is not saved', async () => {
  // Only net.* belongs to the host's own namespace, so all else stays read-only.
  host.sh('mount --bind /proc/sys/net /proc/sys/net && mount -o remount,bind,rw /proc/sys/net');
  host.write('/etc/sysctl.d/own.conf', '# net.core.somaxconn = 1\nnet/core/somaxconn=2\n');
  await settle(
    apply,
    `
net.ipv4.ip_local_port_range: { sysctl.present: { value: '20000   50000' } }
net.core.somaxconn: { sysctl.present: { value: 777, config: /etc/sysctl.d/own.conf } }
net.ipv4.absent: { sysctl.present: { value: 1, ignore: true } }
`,
  );
  const { steps } = await apply(
    'net.ipv4.ip_default_ttl: { sysctl.present: { value: many } }\nnet.ipv4.absent: { sysctl.present: { value: 1 } }',
  );
  expect(Object.values(steps)).toMatchObject([failure('Invalid argument'), failure('has no parameter')]);
  expect(
    host.sh(
      'sysctl -n net.ipv4.ip_local_port_range net.core.somaxconn; cd /etc/sysctl.d; cat 99-tssh.conf own.conf',
    ),
  ).toBe(
    '20000\t50000\n777\nnet.ipv4.ip_local_port_range = 20000 50000\n# net.core.somaxconn = 1\nnet.core.somaxconn = 777\n',
  );
});

test('time zone and locale are set, if the host has them', async () => {
  await settle(
    apply,
    'Asia/Tokyo: { timezone.system: { utc: false } }\nde_DE.utf8: locale.present\nde_DE.UTF-8: locale.system\nC.UTF-8 UTF-8: locale.present',
  );
  expect(host.sh('date +%Z; cat /etc/timezone; tail -n 1 /etc/adjtime; grep "^[a-z]" /etc/locale.gen')).toBe(
    'JST\nAsia/Tokyo\nLOCAL\nde_DE.UTF-8 UTF-8\n',
  );
  expect(host.sh('. /etc/default/locale; LC_ALL=$LANG date -d 2020-10-01 +%B')).toBe('Oktober\n');
  const { steps } = await apply(
    'Asia: timezone.system\nxx_XX.UTF-8: locale.present\nfr_FR.UTF-8: locale.system',
  );
  expect(Object.values(steps)).toMatchObject([
    failure('no time zone'),
    failure('no definition'),
    failure('locale.present'),
  ]);
  expect(host.sh('cat /etc/timezone')).toBe('Asia/Tokyo\n');
});

test('file systems are mounted, remounted and unmounted, and only what works is saved', async () => {
  host.write('/etc/fstab', '# Kept\nproc  /proc proc defaults\n');
  const mounts = (opts) => `
/srv/my cache: { mount.mounted: { device: tmpfs, fstype: tmpfs, opts: ${opts}, mkmnt: true } }
/mnt/view/: { mount.mounted: { device: /usr/share, fstype: none, opts: 'bind,ro', mkmnt: true, persist: false } }
`;
  const options = () => host.sh("findmnt -no OPTIONS '/srv/my cache'");
  await settle(apply, mounts('[size=2m, noexec]'));
  expect(options()).toMatch(/noexec.*size=2048k/);
  expect(host.trySh('touch /mnt/view/x').stderr).toContain('Read-only');
  host.sh("touch '/srv/my cache/data'; mount -o remount,size=9m '/srv/my cache'");
  expect((await apply(mounts('[size=2m, noexec]'))).steps['/srv/my cache'].comment).toBe('remounted it');
  await settle(apply, mounts('size=4m'));
  expect(options()).toMatch(/^(?!.*noexec).*size=4096k/);
  expect(host.sh("ls '/srv/my cache'")).toBe('data\n');

  const { steps } = await apply(`
/opt: { mount.mounted: { device: tmpfs, fstype: tmpfs, opts: nonsense } }
/mnt/view: { mount.mounted: { device: /etc, fstype: none, opts: bind } }
/mnt/absent: { mount.mounted: { device: tmpfs, fstype: tmpfs } }
`);
  expect(Object.values(steps)).toMatchObject([
    failure('mount: /opt'),
    failure('Unmount it first'),
    failure('mkmnt'),
  ]);
  expect(host.sh('cat /etc/fstab')).toBe(
    '# Kept\nproc  /proc proc defaults\ntmpfs\t/srv/my\\040cache\ttmpfs\tsize=4m\t0\t0\n',
  );
  await settle(apply, '/srv/my cache: { mount.unmounted: { persist: true } }');
  expect(host.sh("ls '/srv/my cache'; cat /etc/fstab")).toBe('# Kept\nproc  /proc proc defaults\n');
});

test("busybox's mount serves as well, and its lack of locales is said", async () => {
  const small = await startHost('busybox');
  const scene = sceneOn(small);
  const cache = (size) =>
    `/cache: { mount.mounted: { device: tmpfs, fstype: tmpfs, opts: size=${size}, mkmnt: true } }`;
  expect((await scene.apply(cache('1m'))).code).toBe(0);
  const { steps } = await scene.apply(`${cache('2m')}\nde_DE.UTF-8: locale.present`);
  expect(Object.values(steps)).toMatchObject([{ status: 'changed' }, failure('no "locale"')]);
  expect(small.sh('grep /cache /proc/mounts')).toContain('size=2048k');
});

test("an SMB share's secret password reaches mount.cifs in a variable", async () => {
  // The lab has no SMB server, so this helper notes what mount gives it, and mounts a tmpfs.
  host.sh('cat >/sbin/mount.cifs; chmod +x /sbin/mount.cifs', {
    input: '#!/bin/sh\necho "$* PASSWD=$PASSWD" >/tmp/given\nmount -t tmpfs "$1" "$2"\n',
  });
  const { statuses, report } = await apply(`
/mnt/share:
  mount.mounted:
    { device: //files/share, fstype: cifs, mkmnt: true, persist: false, opts: [username=me, !command 'echo password=Zq7,,x', vers=3] }
`);
  expect(statuses).toEqual({ '/mnt/share': 'changed' });
  expect(host.sh('cat /tmp/given')).toBe('//files/share /mnt/share -o rw,username=me,vers=3 PASSWD=Zq7,x\n');
  expect(JSON.stringify(report)).not.toContain('process list');
});

test('an alias that stands twice is left once', async () => {
  host.write('/etc/aliases', 'ops: a\nroot: b\nops: b\n');
  await settle(apply, 'ops: { alias.present: { target: b } }');
  expect(host.sh('cat /etc/aliases')).toBe('ops: b\nroot: b\n');
});
