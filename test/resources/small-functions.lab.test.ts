import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../engine/scene.js';
import { startHost } from '../lab/index.js';
import { failure, settle } from './settle.js';

let host, apply;
beforeAll(async () => {
  host = await startHost('sysvinit');
  ({ apply } = sceneOn(host));
});

test('choices are added, chosen, left to their priorities and removed', async () => {
  const choice = (id, path, priority) =>
    `${id}: { alternatives.install: { name: tool, link: /usr/local/bin/tool, path: ${path}, priority: ${priority} } }`;
  const chosen = () => host.sh('readlink /etc/alternatives/tool');
  await settle(
    apply,
    `${choice('low', '/bin/true', 1)}\n${choice('high', '/bin/false', 9)}\ntool: { alternatives.set: { path: /bin/true } }`,
  );
  expect(chosen()).toBe('/bin/true\n');
  await apply('tool: alternatives.auto');
  expect(chosen()).toBe('/bin/false\n');
  const { steps } = await apply(`
gone: { alternatives.remove: { name: tool, path: /bin/false } }
again: { alternatives.remove: { name: tool, path: /bin/false } }
auto: { alternatives.auto: { name: tool } }
wrong: { alternatives.set: { name: tool, path: /bin/false } }
`);
  expect(steps).toMatchObject({
    gone: { status: 'changed' },
    again: { status: 'ok' },
    auto: { status: 'ok' },
    wrong: failure('which has /bin/true'),
  });
});

test('aliases are set and removed, continued lines included', async () => {
  host.write('/etc/aliases', '# root: kept\nroot: a,\n  b\nsame:\tx,y\nold: c,\n\td\nlast: e\n');
  await settle(
    apply,
    `
root: { alias.present: { target: [ops, dev] } }
same: { alias.present: { target: 'x, y' } }
new: { alias.present: { target: root } }
old: alias.absent
`,
  );
  expect(String(host.read('/etc/aliases'))).toBe(
    '# root: kept\nroot: ops, dev\nsame:\tx,y\nlast: e\nnew: root\n',
  );
});

test('a rename replaces only a file, and only by force; a touch sets times', async () => {
  host.sh('cd /srv; mkdir dir; for name in a b c d e; do echo $name > $name; done');
  const { steps } = await apply(`
/srv/new/a: { file.rename: { source: /srv/a, makedirs: true } }
moved: { file.rename: { name: /srv/new/a, source: /srv/a } }
/srv/c: { file.rename: { source: /srv/b } }
/srv/e: { file.rename: { source: /srv/d, force: true } }
/srv/dir: { file.rename: { source: /srv/b, force: true } }
/srv/b: { file.touch: { mtime: 86400 } }
/srv/made/empty: { file.touch: { makedirs: true } }
`);
  expect(
    Object.values(steps)
      .map(({ status }) => status)
      .join(),
  ).toBe('changed,ok,ok,changed,failed,changed,changed');
  expect(host.sh('cd /srv; cat new/a b c e made/empty; stat -c %Y b')).toBe('a\nb\nc\nd\n86400\n');
});

test("git's configuration is set and unset, for a user and in a repository", async () => {
  host.sh('git init -q /srv/repo; git config --global http.proxy x');
  await settle(
    apply,
    `
user.name: { git.config_set: { value: '-A "B"', global: true, user: plain } }
remote.origin.url: { git.config_set: { multivar: [one, two], repo: /srv/repo } }
http.proxy: { git.config_unset: { global: true } }
`,
  );
  expect(host.sh('git config -f /home/plain/.gitconfig -l; git config --global -l')).toBe(
    'user.name=-A "B"\n',
  );
  expect(host.sh('git -C /srv/repo config --get-all remote.origin.url')).toBe('one\ntwo\n');
});

test('a known host is fetched by its fingerprint, replaced by its key, and removed', async () => {
  const [, key] = host
    .sh('ssh-keyscan -t ed25519 127.0.0.1 2>/dev/null | cut -d " " -f 2-')
    .trim()
    .split(' ');
  const fingerprint = host
    .sh('ssh-keyscan -t ed25519 127.0.0.1 2>/dev/null | ssh-keygen -lf -')
    .split(' ')[1];
  host.write(
    '/etc/ssh/ssh_known_hosts',
    'a,b ssh-ed25519 AAAA\ngone ssh-rsa AAAA\n@revoked gone ssh-rsa BBBB\n',
  );
  await settle(
    apply,
    `
127.0.0.1: { ssh_known_hosts.present: { user: plain, fingerprint: '${fingerprint}' } }
a: { ssh_known_hosts.present: { key: '${key}', enc: ssh-ed25519, hash_known_hosts: false } }
gone: ssh_known_hosts.absent
`,
  );
  expect(host.sh('ssh-keygen -F 127.0.0.1 -f /home/plain/.ssh/known_hosts')).toMatch(
    /^\|1\|\S+ ssh-ed25519 /m,
  );
  expect(String(host.read('/etc/ssh/ssh_known_hosts'))).toBe(
    `b ssh-ed25519 AAAA\n@revoked gone ssh-rsa BBBB\na ssh-ed25519 ${key}\n`,
  );
  const { steps } = await apply("127.0.0.1: { ssh_known_hosts.present: { fingerprint: 'SHA256:wrong' } }");
  expect(steps['127.0.0.1']).toMatchObject(failure('Nothing was written'));
});
