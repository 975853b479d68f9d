import fc from 'fast-check';
import { expect, test } from 'vitest';
import { apply } from '../../src/engine/commands/apply.js';
import { openProject } from '../../src/project/open.js';
import { addDebs, startHost } from '../lab/index.js';
import { makeProject } from '../support/index.js';

// One file has many names here: through a symlink, a hard link and a bind mount.
const START = `
  umount /srv/w/bound /srv/w/fixed 2>/dev/null; rm -rf /srv/w; mkdir -p /srv/w/dir /srv/w/shared /srv/w/bound; cd /srv/w
  echo one > file; ln file hard; ln -s dir link; mount --bind shared bound
  mkdir fixed; mount -t tmpfs -o ro none fixed
  rm -f /var/lib/tssh/owed/*; ! ls /usr/share/doc/lab-* || dpkg -P lab-a lab-b lab-c`;
const SNAPSHOT = `cd /srv/w; find . -printf '%p %y %m %l\\n' | sort; find . -type f | sort | xargs -r sha256sum
  ls /var/lib/tssh/owed; ls /usr/share/doc | grep ^lab-; true`;

const places = [
  'file',
  'hard',
  'dir',
  'link',
  'new',
  'dir/a',
  'link/a',
  'dir/a/b',
  'link/a/b',
  'shared/a',
  'bound/a',
  // Its check finds nothing in the way, so its write fails in the middle of a batch.
  'fixed/a',
];
const place = fc.constantFrom(...places).map((name) => `/srv/w/${name}`);
const makedirs = fc.boolean();
const step = (name: string, args) => fc.record(args).map((values) => ({ [name]: values }));
const fileStep = fc.oneof(
  step('file.managed', {
    name: place,
    contents: fc.constantFrom('one', 'two'),
    mode: fc.constantFrom('600', '644'),
    makedirs,
  }),
  step('file.managed', { name: place, contents: fc.constantFrom('one', 'two') }),
  step('file.directory', { name: place, mode: fc.constantFrom('700', '755'), makedirs }),
  step('file.symlink', {
    name: place,
    target: fc.oneof(place, fc.constant('dir')),
    force: fc.boolean(),
    makedirs,
  }),
  step('file.absent', { name: place }),
  step('file.append', { name: place, text: fc.constantFrom('one', 'three') }),
  step('ini.options_present', { name: place, sections: fc.constant({ main: { key: 'one' } }) }),
  step('file.copy', { name: place, source: place, force: fc.boolean() }),
  step('file.directory', { name: place, file_mode: fc.constant('640'), recurse: fc.constant(['mode']) }),
);
/** Files of one directory, which are written together. */
const row = place.map((folder) =>
  ['a', 'c', 'd'].map((name) => ({ 'file.managed': { name: `${folder}/${name}`, contents: name } })),
);
const commandStep = fc.oneof(
  step('cmd.run', { name: place.map((path) => `echo two > ${path}`), creates: place }),
  step('cmd.run', {
    name: place.map((path) => `rm -rf ${path}`),
    onlyif: place.map((path) => `test -e ${path}`),
  }),
);

const guardedStep = fc
  .tuple(fc.oneof(fileStep, commandStep), place, fc.constantFrom('', '!'))
  .map(([item, path, not]) => {
    const [[name, args]] = Object.entries(item);
    return { [name]: { ...args, unless: `${not} test -e ${path}` } };
  });

const packageStep = step('pkg.installed', { name: fc.constantFrom('lab-a', 'lab-b', 'lab-c', 'lab-none') });
const failingStep = fc.constantFrom({ 'test.fail_without_changes': {} }, { 'cmd.run': { name: 'exit 1' } });

/** Each is a step with a requisite on an earlier one, which `target` picks. */
const target = fc.nat();
const reaction = fc.record({
  kind: fc.constantFrom('watch', 'listen', 'onchanges', 'onfail'),
  target,
  fails: fc.constantFrom(false, false, false, true),
});
const dependent = fc.record({ kind: fc.constantFrom('require', 'onchanges'), target, step: fileStep });

function statesOf(items) {
  const entries = items.map((item, index) => {
    if (!item.kind) return item;
    const requisite = index > 0 && { [item.kind]: [`s${item.target % index}`] };
    const command = item.fails ? 'exit 1' : `echo s${index} >> /srv/w/reactions`;
    const waits = ['watch', 'listen'].includes(item.kind);
    const [[name, args]] = Object.entries(
      item.step ?? { [waits ? 'cmd.wait' : 'cmd.run']: { name: command } },
    );
    return { [name]: { ...args, ...requisite } };
  });
  return JSON.stringify(Object.fromEntries(entries.map((entry, index) => [`s${index}`, entry])), null, 1);
}

const weighted = (...choices) => fc.oneof(...choices.map(([arbitrary, weight]) => ({ arbitrary, weight })));
const plansOf = (...kinds) =>
  fc
    .oneof(...kinds.map((kind) => fc.array(kind, { minLength: 4, maxLength: 12 })))
    .map((items) => items.flat());

test.each([
  [
    'files',
    24,
    plansOf(fileStep, weighted([fileStep, 5], [commandStep, 1]), weighted([fileStep, 3], [row, 1])),
  ],
  [
    'requisites',
    24,
    plansOf(weighted([fileStep, 4], [row, 2], [reaction, 4], [dependent, 2], [failingStep, 1])),
  ],
  ['guards', 6, plansOf(weighted([guardedStep, 5], [fileStep, 1]))],
  [
    'packages',
    4,
    plansOf(
      weighted([fc.array(packageStep, { minLength: 2, maxLength: 3 }), 1], [fileStep, 2], [reaction, 3]),
    ),
  ],
])('with %s, batched runs and dry runs agree with one step at a time', async (_, runs, plans) => {
  const host = await startHost('debian');
  const docOf = (name: string) => ({ name, version: '1', files: { [`/usr/share/doc/${name}/about`]: name } });
  addDebs(host, [docOf('lab-a'), { ...docOf('lab-b'), depends: 'lab-a' }, docOf('lab-c')]);
  host.sh('apt-get update; mkdir -p -m 700 /var/lib/tssh; mkdir /var/lib/tssh/owed');
  const project = makeProject({ 'states/top.yaml': "'*': [main]\n" });
  project.writeInventory({ web1: host });
  const opened = await openProject({ cwd: project.dir });

  async function statuses({ batching = true, dryRun = false }) {
    const { hosts } = await apply(opened, { targets: ['web1'], dryRun, diff: true }, batching);
    expect(hosts.web1.error).toBeNull();
    return hosts.web1.steps.map(({ id, status }) => `${id} ${status}`);
  }
  async function agree(items) {
    const states = statesOf(items);
    project.write('states/main.yaml', states);
    host.sh(START);
    const expected = [await statuses({ batching: false }), host.sh(SNAPSHOT)];
    host.sh(START);
    // A dry run can't foresee what a command does or a guard finds, a second name through a mount, or a write that fails.
    if (!/cmd\.|pkg\.|unless|bound|fixed/.test(states))
      expect(await statuses({ dryRun: true })).toEqual(expected[0]);
    expect([await statuses({}), host.sh(SNAPSHOT)]).toEqual(expected);
  }

  const numRuns = runs * Number(process.env.TSSH_RUNS_TIMES ?? 1);
  await fc.assert(fc.asyncProperty(plans, agree), { seed: 20261225, numRuns, endOnFailure: true });
});
