import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { addDebs, startHost } from '../../lab/index.js';

let host;
let apply;

const inVersions = (name, ...versions) => versions.map((version) => ({ name, version }));
const versionOf = (name) => host.sh(`dpkg-query -W -f '\${Version}' ${name}`);

// The name, what is installed, what else is on offer, the wish, and the version afterwards.
const wishes = [
  ['upstream', '9.4.1-1.ru7', ['9.4.10-1'], '9.4.1', '9.4.1-1.ru7'],
  ['prefix', '9.4.10-1', ['9.4.1-1.ru7'], '9.4.1', '9.4.1-1.ru7'],
  ['epoch', null, ['2:1.4-1', '2:1.5-1'], '1.4-1', '2:1.4-1'],
  ['glob', null, ['2:1.4-1', '2:1.5-1'], '1.4*', '2:1.4-1'],
  ['written-epoch', '2:1.4-1', ['1:1.4-1'], '1:1.4', '1:1.4-1'],
  ['release', '1.4-5', ['1.4-6', '1.4-7'], '1.4-6', '1.4-6'],
  ['enough', '1.10-1', ['2.0-1'], '>=1.4', '1.10-1'],
  ['tilde', '1.0~rc1-1', ['1.0-1'], '>=1.0', '1.0-1'],
  ['range', null, ['1.0-1', '1.9-1', '2.0-1'], '>=1.0, <2', '1.9-1'],
  ['as-typed', '1.1-1', ['1.10-1'], '1.10', '1.10-1'],
] as const;

beforeAll(async () => {
  host = await startHost('debian');
  ({ apply } = sceneOn(host));
  addDebs(host, [
    ...wishes.flatMap(([name, had, offered]) => inVersions(name, ...(had ? [had] : []), ...offered)),
    ...inVersions('attached', '1.0-1', '2.0-1'),
  ]);
  const had = wishes.flatMap(([name, version]) =>
    version ? `/srv/apt/${name}_${version.replace(':', '_')}_all.deb` : [],
  );
  host.sh(`dpkg -i ${had.join(' ')}`);
});

test("versions are judged by dpkg's rules, before and after", async () => {
  const states = `${wishes.map(([name, , , wish]) => `${name}: { pkg.installed: { version: '${wish}' } }`).join('\n')}
attached=1.0: pkg.installed
`;
  const first = await apply(states);
  for (const [name, had, , , after] of wishes) {
    expect(versionOf(name)).toBe(after);
    expect(first.steps[name]).toMatchObject(
      had === after ? { status: 'ok' } : { status: 'changed', changes: { [name]: { old: had, new: after } } },
    );
  }
  expect(versionOf('attached')).toBe('1.0-1');
  expect(new Set(Object.values((await apply(states)).statuses))).toEqual(new Set(['ok']));
});

test('a version that is not on offer fails with those that are', async () => {
  const { steps } = await apply('attached: { pkg.installed: { version: 3 } }');
  expect(steps.attached).toMatchObject({
    status: 'failed',
    comment: expect.stringContaining('2.0-1, 1.0-1'),
  });
});
