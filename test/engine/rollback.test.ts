import { expect, test } from 'vitest';
import { makeLocalHost, makeProject } from '../support/index.js';

function setUp(names = ['web1']) {
  const host = makeLocalHost();
  const project = makeProject({ 'states/top.yaml': "'*': [main]\n" });
  project.writeInventory(Object.fromEntries(names.map((name) => [name, host])));
  const write = (states: string) => project.write('states/main.yaml', states.replaceAll('DIR', host.dir));
  const tssh = (...args: string[]) => project.tssh([...args, '--json']);
  const apply = (states: string, ...flags: string[]) => (write(states), tssh('apply', '*', ...flags));
  const outline = ({ json }, name = 'web1') =>
    json.hosts[name].steps.map(
      ({ id, status, rollback }) => `${rollback ? 'undo ' : ''}${id.replace(`${host.dir}/`, '')} ${status}`,
    );
  return { host, project, write, tssh, apply, outline, log: '$(find . -name log)' };
}

const TWO_FILES = 'DIR/a: { file.managed: { contents: new } }\nDIR/b: { file.managed: { contents: new } }\n';

test.each([
  ['has lost its last line', `sed -i '$d'`, ['b failed', 'a changed'], 'old\nnew\n'],
  ['is cut within its last line', 'truncate -s -20', ['b failed', 'a changed'], 'old\nnew\n'],
  ['is empty', 'truncate -s 0', ['a failed', 'b failed'], 'new\nnew\n'],
  ['has another mode', `sed -i '1s/ 81/ 89/'`, ['a failed', 'b failed'], 'new\nnew\n'],
  ['has another path', `sed -i '1s,/a",/c",'`, ['a failed', 'b failed'], 'new\nnew\n'],
  ['has been pruned', 'rm', ['a failed', 'b failed'], 'new\nnew\n'],
])('an undo log that %s fails the steps of the files that it lacks', async (_, damage, steps, contents) => {
  const { host, tssh, apply, outline, log } = setUp();
  host.sh('echo old | tee a b');
  await apply(TWO_FILES);
  host.sh(`${damage} ${log}`);
  const undone = await tssh('rollback');
  expect([undone.code, outline(undone), host.sh('cat a b')]).toEqual([1, steps, contents]);
});

test('the rollback of directories can be rolled back, and does not vouch for one that has gone again', async () => {
  const { host, tssh, apply, outline } = setUp();
  host.sh('mkdir gone from; echo 1 >gone/f; echo 2 >from/f');
  await apply('DIR/gone: file.absent\nDIR/to: { file.rename: { source: DIR/from } }');
  const files = () => host.sh('grep -s . gone/f from/f to/f || :');
  const { job } = (await tssh('rollback')).json;
  expect([(await tssh('rollback', job)).code, files()]).toEqual([0, 'to/f:2\n']);
  expect([(await tssh('rollback')).code, files()]).toEqual([0, 'gone/f:1\nfrom/f:2\n']);
  host.sh('rm -r gone');
  expect(outline(await tssh('rollback'))).toEqual(['from ok', 'gone failed']);
});

test("the copy that `backup` made stays while the file's own backup is damaged", async () => {
  const { host, tssh, apply, outline } = setUp();
  host.sh('echo old >a');
  await apply('DIR/a: { file.managed: { contents: new, backup: .bak } }');
  host.sh('truncate -s 1 $(grep -rlx old . | grep /undo/)');
  const undone = await tssh('rollback');
  expect([undone.code, outline(undone)]).toEqual([1, ['a failed', 'a.bak skipped']]);
  expect(host.sh('cat a a.bak')).toBe('new\nold\n');
});

test('a job that changed no file is not passed over, and its rollback fails', async () => {
  const { host, tssh, apply } = setUp();
  await apply(TWO_FILES);
  const { job } = (await apply('migrate: { cmd.run: { name: "false" } }')).json;
  const { code, json } = await tssh('rollback');
  expect([code, json.error, host.sh('cat a')]).toEqual([
    1,
    { code: 'nothing-to-undo', message: expect.stringContaining(job) },
    'new\n',
  ]);
});

test('the backups of one job under 22 names count as one job', async () => {
  const names = Array.from({ length: 22 }, (_, index) => `web${index + 1}`);
  const { host, tssh, apply } = setUp(names);
  const applied = await apply('"DIR/{{host.name}}": { file.managed: { contents: x } }', '--parallel', '1');
  expect([applied.code, host.sh('ls -d web* | wc -l').trim()]).toEqual([0, '22']);
  const { code } = await tssh('rollback', '--parallel', '1');
  expect([code, host.sh('find . -name "web*"')]).toEqual([0, '']);
});

test('a job that was killed within a delegated step is undone on the delegate', async () => {
  const { host, project, write, tssh } = setUp(['web1', 'lb']);
  write(`DIR/made/f:
  file.managed: { contents: x, makedirs: true, delegate: lb, check_cmd: 'touch DIR/waiting; until [ -e DIR/go ]; do sleep 0.1; done; false' }`);
  const run = project.spawn(['apply', 'web1']);
  await expect.poll(() => host.sh('ls')).toContain('waiting');
  run.kill('SIGKILL');
  await run.done;
  host.sh('touch go');
  await expect.poll(() => host.sh('ls -A made')).toBe('');
  const { code, json } = await tssh('rollback', '--lock-wait', '30s');
  expect([code, host.sh('find . -name made')]).toEqual([0, '']);
  expect(json.hosts.lb.notices).toContainEqual(expect.stringContaining('may have run more commands'));
});

test('a rollback names the reactions that involve another host, and does not run them', async () => {
  const { host, write, tssh } = setUp(['web1', 'lb']);
  write(`
DIR/there: { file.managed: { contents: x, delegate: lb } }
DIR/here: { file.managed: { contents: x } }
local: { cmd.wait: { name: echo local >>DIR/ran, watch: [DIR/there] } }
remote: { cmd.wait: { name: echo remote >>DIR/ran, watch: [DIR/here], delegate: lb } }
`);
  await tssh('apply', 'web1');
  const { code, json } = await tssh('rollback');
  expect([code, host.sh('cat ran')]).toEqual([0, 'local\nremote\n']);
  expect(json.hosts.lb.notices).toContainEqual(expect.stringContaining('Cannot restart local (cmd.wait)'));
  expect(json.hosts.web1.notices).toContainEqual(expect.stringContaining('Cannot restart remote (cmd.wait)'));
});

test('--rollback-on-failure puts the files back and reacts, before the next batch', async () => {
  const { host, project, tssh, apply, outline } = setUp(['web1', 'web2']);
  host.sh('echo old >conf; mkdir tree; echo kept >tree/f');
  const states = `
DIR/conf: { file.managed: { contents: new } }
DIR/tree: file.absent
restart: { cmd.wait: { name: cat DIR/conf >>DIR/loaded, watch: [DIR/conf] } }
health: { cmd.run: { name: 'test {{host.name}} = web2' } }
`;
  const applied = await apply(states, '--rollback-on-failure', '--batch', '1');
  expect(outline(applied)).toEqual([
    ...['conf changed', 'tree changed', 'restart changed', 'health failed'],
    ...['undo tree changed', 'undo conf changed', 'undo restart changed'],
  ]);
  const { job, hosts } = applied.json;
  expect([applied.code, hosts.web1.status, hosts.web2.status]).toEqual([1, 'failed', 'skipped']);
  const state = () => host.sh('cat conf tree/f loaded; find . -path "*/owed/*"');
  expect(state()).toBe('old\nkept\nnew\nold\n');
  expect(outline(await tssh('jobs', 'show', job))).toEqual(outline(applied));
  expect((await project.tssh(['jobs', 'show', job])).stdout).toContain(
    `rollback: file.restored ${host.dir}/conf`,
  );

  const later = await tssh('rollback');
  expect([later.code, later.json.hosts.web1.status, state()]).toEqual([0, 'ok', 'old\nkept\nnew\nold\n']);
  const healthy = await tssh('apply', 'web2', '--rollback-on-failure');
  expect([healthy.code, host.sh('cat conf')]).toEqual([0, 'new\n']);
});
