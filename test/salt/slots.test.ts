import { expect, test } from 'vitest';
import { parseSlot } from '../../src/salt/slots.js';
import { makeLocalHost, makeProject } from '../support/index.js';
import { refusalOf, stepsOf } from './tree.js';

test.each([
  ['test.ping()', { function: 'test.ping', args: [], path: [] }],
  [`cmd.run("a, 'b' \\"c\\" ~", cwd=/tmp)`, { args: [`a, 'b' "c" ~`], keywords: new Map([['cwd', '/tmp']]) }],
  ["user.info(app, [1, 2], '').a.0 ~ /x y", { args: ['app', '[1,2]', ''], path: ['a', '0'], suffix: '/x y' }],
])('reads %s', (text, expected) => {
  expect(parseSlot(`__slot__:salt:${text}`, { file: 'f', line: 1, text })).toMatchObject(expected);
});

test.each([
  ['__slot__:salt:cmd.run("x)', 'lacks a closing quote'],
  ['__slot__:grains:os', 'a slot is written as'],
  ['__slot__:salt:zfs.list()', 'a slot cannot call zfs.list'],
])('refuses %s', async (slot, message) => {
  expect(await refusalOf(`a:\n  test.nop:\n    - name: ${slot}`)).toMatch(
    new RegExp(`main.sls:3: .*${message}`),
  );
});

test('compile lists a slot as it was written', async () => {
  const [step] = await stepsOf('/f:\n  file.managed:\n    - contents: __slot__:salt:cmd.run(date)');
  expect(step.args.contents).toBe('__slot__:salt:cmd.run(date)');
});

test("a slot is evaluated at its step's turn", async () => {
  const host = makeLocalHost();
  const project = makeProject({
    'states/top.sls': "base: { '*': [main] }",
    'states/t.jinja': '{{ word }}!',
    'states/main.sls': `
make:
  cmd.run:
    - name: echo made > ${host.dir}/first
    - creates: ${host.dir}/first
copy:
  file.managed:
    - name: __slot__:salt:test.echo('${host.dir}') ~ /second
    - contents: __slot__:salt:cmd.run_all('cat first', cwd='${host.dir}').stdout
${host.dir}/third:
  file.managed:
    - source: salt://t.jinja
    - template: jinja
    - context: { word: "__slot__:salt:cmd.run('cat ${host.dir}/second')" }
broken:
  test.show_notification:
    - text: __slot__:salt:cmd.run_all(true).absent
`,
  });
  project.writeInventory([host]);
  const steps = async (command) => (await project.tssh([command, '*', '--json'])).json.hosts.local.steps;
  expect((await steps('plan')).map(({ uncertain }) => uncertain ?? false)).toEqual([false, true, true, true]);
  const applied = await steps('apply');
  expect(applied.map(({ status }) => status)).toEqual(['changed', 'changed', 'changed', 'failed']);
  expect(applied[3].comment).toContain('the result of cmd.run_all has no "absent"');
  expect(host.sh('cat second third')).toBe('made\nmade!');
  expect((await steps('plan')).map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'failed']);
});

test("a slot's result is masked if its argument is a secret, and a guard's path may begin with ~", async () => {
  const host = makeLocalHost();
  const project = makeProject({
    'states/top.sls': "base: { '*': [main] }",
    'pillar/top.sls': "base: { '*': [p] }",
    'pillar/p.sls': 'token: !env TOKEN',
    'states/main.sls': `
${host.dir}/f:
  file.managed:
    - contents: __slot__:salt:cmd.run('echo {{ pillar.token }} | tr o 0')
    - onlyif: [{ fun: file.directory_exists, path: ~/. }]
`,
  });
  project.writeInventory([host]);
  host.sh('echo old > f');
  const { stdout } = await project.tssh(['apply', '*', '--json', '--diff'], {
    env: { TOKEN: 'correct-horse' },
  });
  expect(host.sh('cat f').trim()).toBe('c0rrect-h0rse');
  expect(stdout).toContain('+********');
  expect(stdout).not.toContain('c0rrect-h0rse');
});
