import { expect, test } from 'vitest';
import { compiled, described, FACTS, refusalOf, stepsOf } from './tree.js';

test("Salt's other names for a function are that function", async () => {
  const steps = await stepsOf('a:\n  module.watch: [name: test.true]\n  cmd: [watch, name: x]');
  expect(steps.map((step) => step.function).sort()).toEqual(['cmd.wait', 'module.wait']);
});

test('"~/" is the home, in a name and in a requisite that names it', async () => {
  const steps = await stepsOf(
    `~/a: file.absent
b: { file.absent: [name: ~/b] }
c: { file.absent: [names: [~/c], require: [file: ~/a, file: ~/b]] }
d: { cmd.run: [name: ~/d] }`,
    { ...FACTS, home: '/root' },
  );
  expect(steps.map(({ name }) => name)).toEqual(['/root/a', '/root/b', '/root/c', '~/d']);
});

test('a guard that needs only grains is answered without the host', async () => {
  const [step] = await stepsOf(`a:
  test.nop:
    - onlyif: [{ fun: match.grain, tgt: 'os:Debian' }, { fun: grains.get, args: [site], get_return: absent }]`);
  expect(step.args.onlyif).toEqual(['exit 0 # match.grain', 'exit 1 # grains.get']);
});

test.each([
  ['a: { test.nop: [unless: [fun: zfs.exists]] }', 'a guard cannot call zfs.exists'],
  ['a: { test.nop: [unless: [{ fun: match.glob, tgtt: x }]] }', 'Did you mean "tgt"?'],
  ['/a: { file.managed: [contents: !!binary /wA=] }', '"contents" takes text'],
  ['/a: { file.managed: [contents: !!binary "*"] }', 'does not suit its value'],
  ['none: { mount.mounted: [device: /dev/a, fstype: ext4] }', 'only for the type swap'],
  [
    '/a: { mount.mounted: [device: /dev/a, fstype: ext4, match_on: device] }',
    '"match_on" of mount.mounted is not supported',
  ],
  ['a-b: { environ.setenv: [value: x] }', 'not the name of a variable'],
  ['a: { module.run: [file.remove: [relative]] }', 'must be an absolute path'],
])('refuses %s', async (states, message) => {
  expect(await refusalOf(states)).toContain(message);
});

test.each(['mine.update: module.run', 'a: { module.run: [saltutil.sync_all: [refresh: true]] }'])(
  '%s is a warning',
  async (states) => {
    const result = await compiled(states);
    expect(result.ok || described(result)).toBe(true);
    expect(result.warnings[0].message).toContain('only concerns how Salt itself works');
  },
);

test("Salt's other names for an argument are that argument", async () => {
  const tree = await compiled('a: { pip.installed: [pip_bin: /opt/pip, runas: app] }');
  expect(tree.plan[0].args).toMatchObject({ bin_env: '/opt/pip', user: 'app' });
});
