import { beforeAll, expect, test } from 'vitest';
import { addDebs, startHost } from '../lab/index.js';
import { sceneOf } from './scene.js';

const KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA';
const ALIAS = 'the states still have it under another name';
const CHANGED = 'someone has changed it since';
const tmpfs = (path) => `${path}: { mount.mounted: { device: none, fstype: tmpfs, mkmnt: true } }`;
const block = (path) => `${path}: { file.blockreplace: { content: ours, append_if_not_found: true } }`;

let host;
beforeAll(async () => {
  host = await startHost('debian');
});

test('what the states still need or have under another name stays, and so does what someone has changed', async () => {
  await addDebs(host, [{ name: 'real', version: '1', provides: 'virtual' }]);
  host.sh('groupadd found; touch /srv/one /srv/two; ln -s /srv /linked; ln -s target /srv/link');
  const { run, prune } = sceneOf({ host });
  const staying = `
member: { user.present: { groups: [team] } }
id: { cmd.run: { runas: worker } }
managed group: { group.present: { name: managed } }
no key: { ssh_auth.absent: { name: ${KEY}, user: leaver } }
/mnt/used/file: file.managed`;
  const first = await run(`
team: group.present
users: { user.present: { names: [worker, found, managed, leaver] } }
real: { pkg.installed: { refresh: true } }
key: { ssh_auth.present: { name: ${KEY}, user: plain } }
known: { ssh_known_hosts.present: { enc: ssh-ed25519, key: ${KEY.split(' ')[1]} } }
ops: { alias.present: { target: ours } }
/srv/target: { file.managed: { contents: x } }
${[block('/srv/one'), block('/srv/two'), tmpfs('/mnt/used'), tmpfs('/mnt/theirs'), staying].join('\n')}`);
  expect(first.status).toBe('changed');
  host.sh("sed -i 's/ours/theirs/' /srv/two /etc/aliases; sed -i '/theirs/s/^none/other/' /etc/fstab");

  const second = await prune(`
virtual: pkg.installed
key: { ssh_auth.present: { name: ${KEY}, user: plain, config: /home/plain/.ssh/authorized_keys } }
known: { ssh_known_hosts.present: { enc: ssh-ed25519, key: ${KEY.split(' ')[1]}, config: /etc/ssh/../ssh/ssh_known_hosts } }
/srv/link: { file.managed: { contents: x } }
${block('/linked/one')}${staying}`);
  expect(second.left).toEqual({
    team: 'the step member names it',
    worker: 'the step id names it',
    real: ALIAS,
    [KEY]: ALIAS,
    known: ALIAS,
    '/srv/one': ALIAS,
    '/srv/target': 'the states still manage /srv/target',
    '/mnt/used': 'the states have a path below it',
    '/srv/two': CHANGED,
    '/mnt/theirs': CHANGED,
    ops: CHANGED,
  });
  const namesIn = (file) => host.sh(`cut -d: -f1 ${file} | grep -x 'found\\|managed\\|leaver' | sort`);
  expect([namesIn('/etc/passwd'), namesIn('/etc/group')]).toEqual(['', 'found\nmanaged\n']);
});

test("what tssh's own login needs stays", async () => {
  const own = host.sh("cut -d' ' -f1,2 /root/.ssh/authorized_keys").trim();
  const { run, prune, project } = sceneOf({ host, name: 'access' });
  await run(`
admins: group.present
ops: { user.present: { groups: [admins], password: '*' } }
own: { ssh_auth.present: { name: ${own}, user: ops } }
other: { ssh_auth.present: { name: ${KEY}, user: ops } }
/home/ops/.ssh/authorized_keys2: { file.managed: { contents: ${own} } }
/etc/sudoers.d/admins: { file.managed: { contents: '%admins ALL=(ALL) NOPASSWD: ALL', mode: 440 } }
/etc/sudoers.d/plain: { file.managed: { contents: 'plain ALL=(ops) NOPASSWD: ALL', mode: 440 } }`);
  const settings = () => ({ ...host.settings(), user: 'ops', sudo: true });
  project.writeInventory({ web1: { ...host, settings } }, { project: 'access' });
  expect((await prune('')).left).toEqual({
    admins: 'ops, whom tssh logs in as, is a member',
    ops: 'tssh logs in as this user',
    [own]: 'this run logged in with it',
    '/home/ops/.ssh/authorized_keys2': 'it holds the key that this run logged in with',
    '/etc/sudoers.d/admins': 'it gives sudo to ops, whom tssh logs in as',
  });
  expect((await run()).status).toBe('ok');
});
