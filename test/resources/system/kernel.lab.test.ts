// Swap, modules and SELinux. No test here changes the kernel: see kernel.ts.
import { beforeAll, expect, test } from 'vitest';
import { fcontextApplied } from '../../../src/resources/modules/selinux/labels.js';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { failure, settle } from '../settle.js';
import { STAGE_KERNEL } from './kernel.js';

/** Each call names nothing that exists, so it could do nothing even if it were allowed. */
const SYSTEM_CALLS = `import ctypes, errno
libc = ctypes.CDLL(None, use_errno=True)
for call, args in (libc.swapon, (b'/missing', 0)), (libc.swapoff, (b'/missing',)), (libc.init_module, (None, 0, b'')), (libc.delete_module, (b'missing', 0)):
    call(*args)
    print(errno.errorcode[ctypes.get_errno()])
`;

let host, apply;
beforeAll(async () => {
  host = await startHost('tools');
  ({ apply } = sceneOn(host));
  host.write('/srv/calls.py', SYSTEM_CALLS);
  await apply('python3 /srv/calls.py >/srv/refused: cmd.run');
  // This is checked before any test, since they rely on it.
  expect(host.sh('cat /srv/refused')).toBe('EPERM\n'.repeat(4));
  host.sh(`${STAGE_KERNEL}\ntouch /srv/idle`);
}, 120_000);

test('swap is saved once under any of its names, and other lines stay', async () => {
  host.sh(
    'touch "/srv/my swap"; printf "%s\\n" "/srv/my\\\\040swap file 1 0 -3" >>/run/swaps; ln -s /swapfile /srv/alias',
  );
  const kept = '# swap\n/srv/alias none swap sw,pri=5 0 0\n/dev/other none swap sw 0 0\n';
  host.write('/etc/fstab', `${kept}/srv/idle swap swap defaults\n/gone none swap sw 0 0\n`);
  const { statuses } = await settle(
    apply,
    '{ /swapfile: mount.swap, /srv/my swap: mount.swap, /srv/idle: mount.swap_absent, /gone: mount.swap_absent }',
  );
  expect(statuses['/swapfile']).toBe('ok');
  expect(host.sh('cat /etc/fstab')).toBe(`${kept}/srv/my\\040swap\tnone\tswap\tdefaults\t0\t0\n`);
});

test('a module is saved once, and taken from every list', async () => {
  host.write('/etc/modules', 'ext4\nlab-idle debug=1\nlab_idle_too\n');
  host.write('/etc/modules-load.d/other.conf', 'lab_idle\nretired\n');
  host.sh('ln -s ../modules /etc/modules-load.d/modules.conf');
  const { statuses } = await settle(
    apply,
    `
several: { kmod.present: { mods: [lab-loaded, ext4], persist: true } }
nickname: kmod.present
lab_idle: { kmod.absent: { persist: true } }
retired: { kmod.absent: { persist: true, comment: false } }
`,
  );
  expect(statuses.nickname).toBe('ok');
  expect(
    host.sh('cd /etc; cat modules modules-load.d/other.conf; echo -; cat modules-load.d/tssh.conf'),
  ).toBe('ext4\n#lab-idle debug=1\nlab_idle_too\n#lab_idle\n-\nlab-loaded\n');
});

const LIVE_CHANGES = `
/srv/idle: mount.swap
/swapfile: mount.swap_absent
lab-idle: { kmod.present: { persist: true } }
lab_loaded: { kmod.absent: { persist: true } }
`;

test("a container's kernel is left alone, and then nothing is saved", async () => {
  const saved = () => host.sh('cat /etc/fstab /etc/modules-load.d/*');
  const before = saved();
  const { steps } = await apply(`${LIVE_CHANGES}/missing: mount.swap\next4: kmod.absent`);
  expect(steps).toMatchObject({
    '/srv/idle': failure('Cannot turn swap on: the host is a container'),
    '/swapfile': failure('Cannot turn swap off: the host is a container'),
    'lab-idle': failure('Cannot load lab-idle: the host is a container'),
    lab_loaded: failure('Cannot unload lab_loaded: the host is a container'),
    '/missing': failure('Make it with mkswap'),
    ext4: failure('built in'),
  });
  expect(saved()).toBe(before);
});

test('on a host that is no container, a dry run plans the command before the file', async () => {
  host.sh('mount -t tmpfs tmpfs /run/host');
  const { steps } = await apply(`nonesuch: kmod.present${LIVE_CHANGES}`, '--dry-run');
  host.sh('umount /run/host');
  expect(steps.nonesuch).toMatchObject(failure('The running kernel has no module nonesuch'));
  const planned = (command: string, file: string) => ({
    operations: [expect.stringContaining(command), expect.stringContaining(file)],
  });
  expect(steps).toMatchObject({
    '/srv/idle': planned('swapon /srv/idle', '/etc/fstab'),
    '/swapfile': planned('swapoff /swapfile', '/etc/fstab'),
    'lab-idle': planned('modprobe -a -- lab-idle', 'tssh.conf'),
    lab_loaded: planned('modprobe -r -- lab_loaded', 'tssh.conf'),
  });
});

test("SELinux's saved policy is changed while it is off, and what needs the kernel is refused", async () => {
  const { steps } = await apply(`
nonesuch: { selinux.boolean: { value: on, persist: true } }
live: { selinux.boolean: { value: 1 } }
/srv: selinux.fcontext_policy_applied
module's: { selinux.fcontext_policy_absent: { name: '/etc(/.*)?', sel_type: etc_t } }
another: { selinux.fcontext_policy_absent: { name: '/etc(/.*)?', filetype: d } }
override: { selinux.fcontext_policy_present: { name: '/etc(/.*)?', sel_type: httpd_sys_content_t, sel_level: 's0:c0' } }
unlabelled: { selinux.fcontext_policy_present: { name: '/srv/$(id)', filetype: f, sel_type: <<none>> } }
`);
  expect(steps).toMatchObject({
    nonesuch: failure('has no boolean nonesuch'),
    live: failure('SELinux is off'),
    '/srv': failure('SELinux is off'),
    "module's": failure('comes from a module of the policy'),
    another: { status: 'ok' },
    override: { status: 'changed', changes: { label: { old: 'system_u:object_r:etc_t:s0' } } },
    unlabelled: { status: 'changed' },
  });
  const rules = host.sh(
    "grep '^/' /etc/selinux/default/contexts/files/file_contexts.local | tr -s ' \\t' ' '",
  );
  expect(rules).toBe('/etc(/.*)? system_u:object_r:httpd_sys_content_t:s0:c0\n/srv/$(id) -- <<none>>\n');
});

test('a host that is right takes as many round trips for eight of each step as for one', async () => {
  const stepsFor = (n: number) =>
    `/swap${n}: mount.swap_absent\nmod${n}: { kmod.absent: { persist: true } }\n/rule${n}: selinux.fcontext_policy_absent\n`;
  const [one, eight] = [
    (await apply(stepsFor(0))).report,
    (await apply([...Array(8).keys()].map(stepsFor).join(''))).report,
  ];
  expect([one.status, eight.status, eight.roundTrips]).toEqual(['ok', 'ok', one.roundTrips]);
});

test('wrong labels are read from what the real tool prints', async () => {
  // setfiles is the same program as restorecon, but also reports where SELinux is off.
  host.sh('mkdir -p "/etc/a folder"; touch "/etc/a folder/file"');
  const stdout = host.sh('setfiles -n -v /etc/selinux/default/contexts/files/file_contexts "/etc/a folder"');
  const on = {
    exists: async () => true,
    hasProgram: async () => true,
    query: async () => ({ exitCode: 0, stdout }),
  };
  expect(await fcontextApplied.check({ name: '/etc/a folder', recursive: true }, on)).toMatchObject({
    todo: 'relabel 2 paths',
    changes: { '/etc/a folder/file': { new: expect.stringContaining(':object_r:') } },
    operations: [{ command: ['restorecon', '-R', '--', '/etc/a folder'] }],
  });
});
