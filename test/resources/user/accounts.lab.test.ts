import { beforeAll, describe, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { failure, settle } from '../settle.js';

const HASH = '$6$salt$not.a/real.hash';

describe.each(['debian', 'busybox'])('accounts on %s', (kind) => {
  let host, apply;
  beforeAll(async () => {
    host = await startHost(kind);
    ({ apply } = sceneOn(host));
    host.write('/etc/skel/.greeting', 'hello\n');
  });
  const row = (table, name) => host.trySh(`grep '^${name}:' /etc/${table}`).stdout.trim();
  const groupsOf = (name) => host.sh(`id -Gn ${name}`).trim().split(' ').sort().join(' ');

  test('users and groups are created as written', async () => {
    const { steps } = await settle(
      apply,
      `
ops: { group.present: { gid: 2000, addusers: [plain] } }
daemons: { group.present: { system: true } }
app: group.present
alpha:
  user.present:
    uid: 1500
    fullname: "Zoë O'Neil $(x) \\\\n"
    workphone: 0123
    home: /srv/people/alpha
    shell: /bin/false
    groups: [alpha, ops, daemons]
    optional_groups: [absent]
    password: ${HASH}
    maxdays: 90
    expire: 30000
    date: 19000
beta: { user.present: { gid: ops, password: 'two words: é', hash_password: true } }
app-user: { user.present: { name: app, system: true, createhome: false, empty_password: true } }
`,
    );
    expect(row('passwd', 'alpha')).toBe(
      "alpha:x:1500:1500:Zoë O'Neil $(x) \\n,,0123:/srv/people/alpha:/bin/false",
    );
    expect(row('shadow', 'alpha')).toBe(`alpha:${HASH}:19000:0:90:7::30000:`);
    expect(['alpha', 'beta', 'app', 'plain'].map(groupsOf)).toEqual([
      'alpha daemons ops',
      'ops',
      'app',
      'ops plain',
    ]);
    expect(host.sh('stat -c %U /srv/people/alpha/.greeting /home/beta; ls /home')).not.toMatch(/root|app/);
    expect(Number(host.sh('id -u app'))).toBeLessThan(1000);
    expect(row('shadow', 'app')).toMatch(/^app::/);
    expect(JSON.stringify(steps)).not.toMatch(/\$6\$|two words/);

    const hash = row('shadow', 'beta').split(':')[1];
    const crypt =
      kind === 'debian'
        ? `perl -e 'print crypt("two words: é", q{${hash}})'`
        : `mkpasswd -m sha512 'two words: é' '${hash.split('$')[2]}'`;
    expect(host.sh(crypt).trim()).toBe(hash);
  });

  test('only what is named changes, and memberships stay without "groups"', async () => {
    const { steps } = await settle(
      apply,
      `
alpha: { user.present: { shell: /bin/sh, fullname: Zoe, uid: 1600, allow_uid_change: true, expire: -1 } }
beta: { user.present: { groups: [daemons], home: /srv/new/beta, password: x, enforce_password: false } }
plain: { user.present: { groups: [daemons] } }
app: { user.present: { groups: [daemons], remove_groups: false, createhome: false, gid: daemons, allow_gid_change: true } }
ops: { group.present: { gid: 2500, members: [alpha, app] } }
`,
    );
    expect(Object.keys(steps.alpha.changes)).toEqual(['uid', 'shell', 'fullname', 'expire']);
    expect(row('passwd', 'alpha')).toBe('alpha:x:1600:1500:Zoe,,0123:/srv/people/alpha:/bin/sh');
    expect(['alpha', 'beta', 'plain'].map(groupsOf)).toEqual([
      'alpha daemons ops',
      'daemons ops',
      'daemons plain',
    ]);
    expect(steps.plain.changes).toEqual({ groups: { old: ['ops'], new: ['daemons'] } });
    expect(host.sh('stat -c %U /srv/people/alpha/.greeting /srv/new/beta')).toBe('alpha\nbeta\n');
    expect(row('shadow', 'beta')).toContain('$6$');
  });

  test('what cannot be done is refused, and nothing is left of it', async () => {
    const before = host.sh('cat /etc/passwd /etc/group');
    const { steps } = await apply(`
alpha: { user.present: { uid: 1700 } }
twin: { user.present: { uid: 1600 } }
lost: { user.present: { groups: [absent] } }
crowd: { group.present: { members: [nobody-here] } }
ops: group.absent
root: { user.absent: { force: true } }
`);
    expect(steps).toMatchObject({
      alpha: failure('allow_uid_change'),
      twin: failure('1600'),
      lost: failure('no group "absent"'),
      crowd: failure('no user "nobody-here"'),
      ops: failure('primary group'),
      root: failure('does not remove root'),
    });
    expect(host.sh('cat /etc/passwd /etc/group')).toBe(before);
  });

  test('they are removed, and a home only with purge', async () => {
    await settle(apply, 'alpha: { user.absent: { purge: true } }\nbeta: user.absent\nops: group.absent');
    expect(host.sh('cat /etc/passwd /etc/shadow /etc/group')).not.toMatch(/alpha|beta|^ops:/m);
    expect(host.sh('ls /srv/people /srv/new')).toBe('/srv/new:\nbeta\n\n/srv/people:\n');
  });
});

test('a hash is in no argument list, and in no plan', async () => {
  const host = await startHost('debian');
  host.write(
    '/usr/local/sbin/chpasswd',
    '#!/bin/sh\ncat /proc/[0-9]*/cmdline >/tmp/seen\nexec /usr/sbin/chpasswd "$@"\n',
  );
  host.sh('chmod +x /usr/local/sbin/chpasswd');
  const { apply } = sceneOn(host);
  const states = `plain: { user.present: { password: '${HASH}' } }`;
  const planned = await apply(states, '--dry-run');
  expect(planned.steps.plain.operations).toEqual(['run: chpasswd -e']);
  expect((await apply(states)).statuses).toEqual({ plain: 'changed' });
  expect(host.sh('cat /tmp/seen')).toContain('chpasswd');
  expect(host.sh('cat /tmp/seen')).not.toContain('real.hash');

  // Recent versions of chpasswd refuse this mark.
  host.write('/usr/local/sbin/chpasswd', '#!/bin/sh\nexit 1\n');
  const locked = await apply("plain: { user.present: { password: '!!' } }");
  expect([locked.code, host.sh('grep ^plain: /etc/shadow | cut -d: -f2')]).toEqual([0, '!!\n']);
});
