import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createConnector } from '../../src/engine/fleet/connector.js';
import { runHost } from '../../src/engine/host/run-host.js';
import { compilerFor, openProject } from '../../src/project/open.js';
import { startHost } from '../lab/index.js';
import { sceneOn } from './scene.js';

// One file has many names here: through a symlink, a hard link and a bind mount.
const START = `
  umount /srv/w/bound 2>/dev/null; rm -rf /srv/w; mkdir -p /srv/w/dir /srv/w/shared /srv/w/bound; cd /srv/w
  echo one > file; ln file hard; ln -s dir link; mount --bind shared bound`;
const SNAPSHOT = `cd /srv/w; find . -printf '%p %y %m %l\\n' | sort; find . -type f | sort | xargs -r sha256sum`;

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
  step('file.copy', { name: place, source: place, force: fc.boolean() }),
  step('file.directory', { name: place, file_mode: fc.constant('640'), recurse: fc.constant(['mode']) }),
);
/** New files of one directory, which are written together. */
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

test('batched runs, and dry runs, agree with checking and acting one step at a time', async () => {
  const host = await startHost('debian');
  const { project } = sceneOn(host);
  const opened = await openProject({ cwd: project.dir });
  const web1 = opened.inventory.hosts.get('web1');
  const connector = createConnector();
  const session = await connector.open(web1, { job: { id: 'job' } });

  async function statusesOf(plans, dryRun = false) {
    const statuses = [];
    const emit = (event) => event.type === 'step-finished' && statuses.push(event.step.status);
    for (const plan of plans) {
      await runHost(
        web1,
        session,
        { plan, whole: plan },
        { job: 'job', dryRun, diff: true, emit, mask: String },
      );
    }
    return statuses;
  }
  async function agree(steps) {
    project.write('states/main.yaml', JSON.stringify({ ...steps }, null, 1));
    const { plan } = await compilerFor(opened, ['main']).compile(web1, session.facts);
    host.sh(START);
    const expected = await statusesOf(plan.map((one) => [one]));
    const expectedFiles = host.sh(SNAPSHOT);
    host.sh(START);
    if (!JSON.stringify(steps).match(/cmd\.run|bound/))
      expect(await statusesOf([plan], true)).toEqual(expected);
    expect(await statusesOf([plan])).toEqual(expected);
    expect(host.sh(SNAPSHOT)).toBe(expectedFiles);
  }

  const mixed = fc.oneof({ arbitrary: fileStep, weight: 5 }, { arbitrary: commandStep, weight: 1 });
  const withRows = fc.oneof({ arbitrary: fileStep, weight: 3 }, { arbitrary: row, weight: 1 });
  const plans = fc
    .oneof(...[fileStep, mixed, withRows].map((one) => fc.array(one, { minLength: 4, maxLength: 12 })))
    .map((steps) => steps.flat());
  try {
    await fc.assert(fc.asyncProperty(plans, agree), {
      seed: 20261225,
      numRuns: Number(process.env.TSSH_RUNS ?? 40),
    });
  } finally {
    await session.close();
  }
});
