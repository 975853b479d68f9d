import { expect, test } from 'vitest';
import { builtinStates } from '../../src/resources/index.js';
import { DEBIAN, project } from './project.js';

const BLOB = 'AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA';
const FILES = { 'one.txt': 'one\n', 'key.pub': `ssh-ed25519 ${BLOB} me\n`, 'site/index.html': 'one\n' };

const open = (text: string, options = {}) =>
  project({ ...FILES, 'main.yaml': text }, { registry: builtinStates, ...options });
/** Makes a state of steps with the ids a, b, c... from lines such as `file.absent name: /x`. */
const stateOf = (steps: string[]) =>
  steps.map((step, i) => `${'abcdef'[i]}: { ${step.replace(' ', ': { ')} } }\n`).join('');

/** The warnings of a compilation, which `validate` must give too. */
async function warningsOf(...steps: string[]) {
  const tree = await open(stateOf(steps));
  const compiled = await tree.compile();
  expect(compiled.problems).toBeUndefined();
  expect((await tree.validate()).warnings).toEqual(compiled.warnings);
  return compiled.warnings;
}

const file = (args: string) => `file.managed name: /x, ${args}`;
const [DEAD, RUNNING] = ['service.dead name: app', 'service.running name: app'];
const REPO = 'deb https://example.org/debian stable';

test.each([
  ['path "/x": content', file('contents: one'), file('contents: two')],
  ['path "/x": content', file('contents: one'), file('contents: two, require: [a]')],
  ['path "/x": content', file('source: one.txt'), 'file.serialize name: /x, dataset: { a: 1 }'],
  ['path "//x/": mode, user', file('mode: 644, user: me'), 'file.managed name: //x/, mode: 600, user: you'],
  ['path "/x": type', file('mode: 644'), 'file.symlink name: /x, target: /y'],
  ['path "/x": present or not', file('mode: 644'), 'file.absent name: /x'],
  ['path "/x": present or not', 'file.absent name: /x', 'file.touch name: /x/y/z'],
  ['path "/x": present or not', 'file.directory name: /x/y', 'file.absent name: /x'],
  [
    'path "/x/index.html": content',
    'file.recurse name: /x, source: site',
    'file.managed name: /x/index.html, contents: two',
  ],
  ['path "/x": one edits it', file('contents: one'), 'file.append name: /x, text: two'],
  ['path "/x": one edits it', 'ini.options_present name: /x, sections: { k: v }', file('contents: one')],
  ['path "/etc/hosts": one edits it', 'file.managed name: /etc/hosts, contents: x', 'host.absent name: db'],
  ['user "bob": present or not', 'user.present name: bob', 'user.absent name: bob'],
  ['user "bob": shell', 'user.present name: bob, shell: /a', 'user.present name: bob, shell: /b'],
  ['group "ops": present or not', 'group.absent name: ops', 'group.present name: ops'],
  [
    'group "ops": member bob or not',
    'group.present name: ops, addusers: [bob]',
    'group.present name: ops, delusers: [bob]',
  ],
  ['path "/x": present or not', file('contents: one'), 'file.rename name: /y, source: /x, force: true'],
  ['user "bob": gid', 'user.present name: bob, gid: 4', 'user.present name: bob, gid: 50'],
  [
    'user "bob": group ops or not',
    'user.present name: bob, groups: [adm]',
    'group.present name: ops, addusers: [bob]',
  ],
  [
    'user "bob": group ops or not',
    'group.present name: ops, members: [bob]',
    'user.present name: bob, groups: []',
  ],
  [
    'group "ops": user bob or not',
    'user.present name: bob, groups: [ops]',
    'group.present name: ops, members: [eve]',
  ],
  [
    'group "ops": user bob or not',
    'group.present name: ops, members: []',
    'user.present name: bob, groups: [ops]',
  ],
  [
    '"1 * * * * job of root": identifier or not',
    'cron.present name: job, minute: 1',
    'cron.present name: job, minute: 1, identifier: id',
  ],
  [
    'git setting "user.name of root": value',
    'git.config_set name: User.Name, value: a, global: true',
    'git.config_set name: user.name, value: b, global: true',
  ],
  ['package "vim": present or not', 'pkg.installed pkgs: [git, vim]', 'pkg.purged name: vim'],
  ['package "vim": version', 'pkg.installed name: vim=1.0', 'pkg.installed name: vim, version: 2.0'],
  ['Python package "a-b": present or not', 'pip.installed name: A_b', 'pip.removed name: a-b'],
  [
    'of bob": present or not',
    'ssh_auth.present user: bob, source: key.pub',
    `ssh_auth.absent user: bob, name: ${BLOB}`,
  ],
  [
    'cron job "job of root": hour',
    'cron.present name: job, hour: 1',
    'cron.present name: job, hour: 2, user: root',
  ],
  [
    'cron job "id of root": present or not',
    'cron.present name: job, identifier: id',
    'cron.absent identifier: id',
  ],
  ['host name "db": listed or not', 'host.present name: db, ip: 192.0.2.1', 'host.absent name: DB'],
  [
    'entry "192.0.2.1 db": present or not',
    'host.present name: db, ip: 192.0.2.1',
    'host.absent name: db, ip: 192.0.2.1',
  ],
  [
    'stable": component main or not',
    `pkgrepo.managed name: ${REPO} main`,
    `pkgrepo.absent name: ${REPO} main`,
  ],
  [
    'mount "/m": mounted or not',
    'mount.mounted name: /m/, device: tmpfs, fstype: tmpfs',
    'mount.unmounted name: /m',
  ],
  ['service "app": running or not', `${RUNNING}.service`, DEAD],
  ['service "app": running or not', DEAD, RUNNING],
  ['service "app": enabled or not', `${RUNNING}, enable: true`, 'service.disabled name: app'],
  ['parameter "vm.a": value', 'sysctl.present name: vm.a, value: 1', 'sysctl.present name: vm/a, value: 2'],
  [
    'option "[s] k in /x": value',
    'ini.options_present name: /x, sections: { s: { k: 1 } }',
    'ini.options_present name: /x, sections: { s: { k: 2 } }',
  ],
  [
    'option "[s] k in /x": set or not',
    'ini.options_present name: /x, sections: { s: { k: 1 } }',
    'ini.options_absent name: /x, sections: { s: [k] }',
  ],
  [
    'key "k in /x": value',
    'file.keyvalue name: /x, key: k, value: 1',
    'file.keyvalue name: /x, key_values: { k: 2 }',
  ],
  ['in /x": content', 'file.blockreplace name: /x, content: one', 'file.blockreplace name: /x, content: two'],
  ['setting "time zone": name', 'timezone.system name: UTC', 'timezone.system name: Asia/Tokyo'],
])('names both lines of a conflict: %s', async (expected, first, second) => {
  const warnings = await warningsOf(first, second);
  expect(warnings).toMatchObject([{ at: { line: 2 }, message: expect.stringContaining(expected) }]);
  expect(warnings[0].message).toMatch(/^"b" conflicts with "a" \([\w.]+, states\/main\.yaml:1\)/);
});

test.each([
  ['equal content in two forms', file('source: one.txt'), file('contents: one')],
  ['different properties', file('contents: one'), file('mode: 600')],
  ['an owner by name and by number', file('user: root'), file('user: 0')],
  ['first content and an edit', file('contents: one, replace: false'), 'file.append name: /x, text: two'],
  ['two edits', 'file.keyvalue name: /x, key: k, value: 1', 'file.keyvalue name: /x, key: l, value: 2'],
  ['a path that only begins alike', 'file.absent name: /x', 'file.managed name: /xy'],
  ['a guard', file('contents: one'), file('contents: two, unless: "true"')],
  ['onchanges', file('contents: one, onchanges_in: [b]'), file('contents: two')],
  ['onfail', file('contents: one'), file('contents: two, onfail: [a]')],
  ['prereq', `${DEAD}, prereq: [c]`, RUNNING, file('contents: one')],
  ['a delegate', file('contents: one'), file('contents: two, delegate: db1')],
  ['stop, change, start', DEAD, file('contents: one'), RUNNING],
  ['write, use, remove', file('contents: one'), 'cmd.run name: sh /x', 'file.absent name: /x'],
  [
    'a chain of requisites',
    'pkg.unheld name: vim',
    'pkg.latest name: vim, require: [a]',
    'pkg.held name: vim, require: [b]',
  ],
  [
    'two identifiers',
    'cron.present name: job, hour: 1, identifier: x',
    'cron.present name: job, hour: 2, identifier: y',
  ],
  ['two crontabs', 'cron.present name: job, hour: 1', 'cron.present name: job, hour: 2, user: bob'],
  ['two addresses', 'host.present name: db, ip: 192.0.2.1', 'host.absent name: db, ip: 192.0.2.2'],
  ['two components', `pkgrepo.managed name: ${REPO} main`, `pkgrepo.absent name: ${REPO} contrib`],
  ['versions that can both hold', 'pkg.installed name: vim=1.0', "pkg.installed name: vim, version: '1*'"],
])('is silent about %s', async (_, ...steps) => {
  expect(await warningsOf(...steps)).toEqual([]);
});

test('judges shared steps by what each host renders', async () => {
  const tree = await open(stateOf([file('contents: web1'), file('contents: "{{host.name}}"')]));
  const counts = [];
  for (const host of ['web1', 'db1', 'web1']) counts.push((await tree.compile(host)).warnings.length);
  expect(counts).toEqual([0, 1, 0]);
});

test('validate leaves to the run what depends on facts', async () => {
  const [a, b] = stateOf([file('contents: one'), file('contents: two')]).split('\n');
  const branches = await open(`{{#if facts.os}}\n${a}\n{{/if}}\n{{#if facts.kernel}}\n${b}\n{{/if}}\n`);
  expect((await branches.validate()).warnings).toEqual([]);
  expect((await branches.compile()).warnings).toHaveLength(1);

  const values = await open(stateOf([file('contents: Debian'), file('contents: "{{facts.os}}"')]));
  expect((await values.validate()).warnings).toEqual([]);
  expect((await values.compile('web1', { ...DEBIAN, os: 'Ubuntu' })).warnings).toHaveLength(1);
});

test('on Windows, case and the kind of slash do not make two paths', async () => {
  const tree = await open(stateOf(["file.managed name: 'C:\\App\\x'", 'file.absent name: c:/app']));
  const { warnings } = await tree.compile('web1', { ...DEBIAN, kernel: 'Windows' });
  expect(warnings).toHaveLength(1);
});

test.each([
  ['user.present name: bob, groups: [ops]', 'group.present name: ops, members: [bob, eve]'],
  ['user.present name: bob, groups: [adm], remove_groups: false', 'group.present name: ops, addusers: [bob]'],
  ['user.present name: bob, groups: [], optional_groups: [ops]', 'group.present name: ops, addusers: [bob]'],
  ['user.present name: bob, groups: [2000]', 'group.present name: ops, addusers: [bob]'],
  ['user.present name: bob, gid: ops, groups: [ops]', 'group.present name: ops, members: []'],
  ['cron.present name: job, identifier: one', 'cron.present name: job, identifier: two'],
  [
    'git.config_set name: remote.A.url, value: a, repo: /r',
    'git.config_set name: remote.a.url, value: b, repo: /r',
  ],
])('"%s" agrees with "%s", in either order', async (one, other) => {
  expect([...(await warningsOf(one, other)), ...(await warningsOf(other, one))]).toEqual([]);
});
