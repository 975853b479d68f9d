// A saved plan on a real host: it is never stale while nothing moves, and it does nothing that it did not show.
import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { applyPlan, makePlan, openProject } from '../../src/index.js';
import { addDebs, startHost } from '../lab/index.js';
import { makeFolder, makeProject } from '../support/index.js';

vi.stubEnv('HOME', makeFolder());
const host = await startHost('debian');
const project = makeProject({ 'states/top.yaml': "'*': [main]\n" });
project.writeInventory({ web1: host });
const opened = await openProject({ cwd: project.dir });

async function planOf(states: object) {
  project.write('states/main.yaml', JSON.stringify(states, null, 1));
  const { plan, report } = await makePlan(opened, { targets: ['web1'] });
  expect(report.hosts.web1.error).toBeNull();
  return plan;
}
const applied = async (plan) => (await applyPlan(opened, plan)).hosts.web1;

const START = `rm -rf /srv/w /var/lib/tssh/owed/*; mkdir -p /srv/w/dir; cd /srv/w; echo one > a; echo two > dir/b; ln -s dir link`;
const SNAPSHOT = `cd /srv/w; find . -mindepth 1 | while read -r p; do
  echo "$p $(stat -c '%F %a' "$p") $(readlink "$p" || { [ -f "$p" ] && cksum < "$p"; })"; done`;
const snapshot = () =>
  new Map(
    host
      .sh(SNAPSHOT)
      .trim()
      .split('\n')
      .map((line) => [line.split(' ')[0], line.trim()]),
  );

const place = fc.constantFrom('a', 'c', 'dir/b', 'link/b', 'dir/d', 'new/e').map((name) => `/srv/w/${name}`);
const text = fc.constantFrom('one', 'two', 'three');
const step = (name: string, args) => fc.record(args).map((values) => ({ [name]: values }));
const makedirs = fc.constant(true);
const fileStep = fc.oneof(
  step('file.managed', { name: place, contents: text, mode: fc.constantFrom('600', '644'), makedirs }),
  step('file.managed', { name: place, source: fc.constant('source.txt'), makedirs }),
  step('file.append', { name: place, text, makedirs }),
  step('file.absent', { name: place }),
  step('file.symlink', {
    name: place,
    target: fc.constant('/srv/w/target'),
    force: fc.constant(true),
    makedirs,
  }),
  step('file.recurse', {
    name: fc.constant('/srv/w/dir'),
    source: fc.constant('folder'),
    clean: fc.boolean(),
  }),
);
const reaction = fc.record({ kind: fc.constantFrom('watch', 'listen', 'onchanges'), target: fc.nat() });

/** Each reaction leaves a file of its own, so a snapshot shows whether it ran. */
const statesOf = (files, reactions) =>
  Object.fromEntries([
    ...files.map((each, index) => [`s${index}`, each]),
    ...reactions.map(({ kind, target }, index) => [
      `r${index}`,
      {
        [kind === 'onchanges' ? 'cmd.run' : 'cmd.wait']: {
          name: `touch /srv/w/r${index}`,
          [kind]: [`s${target % files.length}`],
        },
      },
    ]),
  ]);

const hostMove = fc
  .tuple(fc.constantFrom('echo one >', 'echo other >', 'rm -f', 'chmod 640'), place)
  .map((words) => ({ script: words.join(' ') }));
const move = fc.oneof(
  { arbitrary: fc.constant({}), weight: 1 },
  { arbitrary: hostMove, weight: 4 },
  {
    arbitrary: fc.record({ at: fc.nat(), removes: fc.integer({ min: 0, max: 1 }), step: fileStep }),
    weight: 1,
  },
  { arbitrary: fc.record({ file: fc.constantFrom('source.txt', 'folder/b', 'folder/extra') }), weight: 1 },
);

test('for a random plan and a random change to the tree or the host, the apply does only what was shown', async () => {
  const seen = { stale: 0, appliedAfterMove: 0 };
  async function holds(files, reactions, { script, file, at, removes, step: added }) {
    rmSync(project.path('states/folder'), { recursive: true, force: true });
    project.write('states/source.txt', 'sourced\n');
    project.write('states/folder/b', 'copied\n');
    host.sh(START);
    const start = snapshot();
    const plan = await planOf(statesOf(files, reactions));
    const shown = plan.report.hosts.web1.steps;

    // What the plan means is found by applying it while nothing has moved.
    const unmoved = await applied(plan);
    expect(unmoved.error).toBeNull();
    const meant = snapshot();
    const statuses = (steps) =>
      steps.filter(({ id }) => id.startsWith('s')).map(({ id, status }) => `${id} ${status}`);
    expect(statuses(unmoved.steps)).toEqual(statuses(shown));
    if (!script && !file && !added) return;

    host.sh(START);
    if (script) host.trySh(script);
    if (file) project.write(`states/${file}`, 'unreviewed\n');
    if (added)
      project.write(
        'states/main.yaml',
        JSON.stringify(statesOf(files.toSpliced(at % files.length, removes, added), reactions)),
      );
    const before = snapshot();
    const result = await applied(plan);
    const after = snapshot();

    if (result.error) {
      seen.stale++;
      expect(result).toMatchObject({ status: 'failed', error: { code: 'stale-plan' }, steps: [] });
      expect(after).toEqual(before);
      return;
    }
    seen.appliedAfterMove++;
    const touched = new Set(
      unmoved.steps.flatMap(({ paths = [] }) => paths.map((path) => path.replace('/srv/w', '.'))),
    );
    for (const path of new Set([...before.keys(), ...after.keys()])) {
      if (after.get(path) === before.get(path)) continue;
      // A step that keeps a file's mode, or sets only that, leaves the rest as the move made it.
      if (before.get(path) === start.get(path)) expect(after.get(path), path).toBe(meant.get(path));
      else expect(touched, path).toContain(path);
    }
    for (const { id } of result.steps.filter(({ status }) => status === 'changed'))
      expect(shown).toContainEqual(expect.objectContaining({ id, status: 'changed' }));
  }
  const property = fc.asyncProperty(
    fc.array(fileStep, { minLength: 2, maxLength: 6 }),
    fc.array(reaction, { maxLength: 2 }),
    move,
    holds,
  );
  await fc.assert(property, {
    seed: 20261229,
    numRuns: 24 * Number(process.env.TSSH_RUNS_TIMES ?? 1),
    endOnFailure: true,
  });
  expect(seen.stale).toBeGreaterThan(3);
  expect(seen.appliedAfterMove).toBeGreaterThan(3);
});

test('random salts and dated names do not make a plan stale', async () => {
  host.sh(START);
  const key = host.hostKey.split(' ');
  const plan = await planOf({
    '/srv/w/a': { 'file.managed': { contents: 'new', backup: 'minion' } },
    'git.example': {
      'ssh_known_hosts.present': { user: 'root', enc: key[0], key: key[1], hash_known_hosts: true },
    },
    plain: { 'user.present': { password: 'correct horse', hash_password: true } },
  });
  const { error, steps } = await applied(plan);
  expect([error, ...steps.map(({ status }) => status)]).toEqual([null, 'changed', 'changed', 'changed']);
});

test('packages are installed as shown, and a version that only the refresh brings is not', async () => {
  addDebs(
    host,
    ['lab-a', 'lab-b', 'lab-c', 'lab-d'].map((name) => ({ name, version: '1' })),
  );
  host.sh('apt-get update');
  const installed = () => host.sh("dpkg-query -W -f '${Package}=${Version} ' 'lab-*'").trim();
  const three = await planOf(
    Object.fromEntries(['lab-a', 'lab-b', 'lab-c'].map((name) => [name, { 'pkg.installed': {} }])),
  );
  expect(await applied(three)).toMatchObject({ status: 'changed', error: null });
  expect(installed()).toBe('lab-a=1 lab-b=1 lab-c=1');

  const plan = await planOf({ 'lab-d': { 'pkg.installed': {} }, '/srv/w/after': { 'file.managed': {} } });
  addDebs(host, [{ name: 'lab-d', version: '2' }]);
  expect(await applied(plan)).toMatchObject({
    error: {
      code: 'stale-plan',
      message: expect.stringContaining('lab-d (pkg.installed) would install lab-d'),
    },
    steps: [{ status: 'failed' }, { status: 'skipped' }],
  });
  expect(installed()).not.toContain('lab-d=2');
});
