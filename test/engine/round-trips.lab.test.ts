import { beforeAll, expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { sceneOn } from './scene.js';

let apply;
beforeAll(async () => ({ apply } = sceneOn(await startHost('debian'))));

const KINDS = [
  (path) => `${path}: { file.managed: { contents: ${path}, mode: 640, user: deploy, makedirs: true } }`,
  (path) => `${path}: { file.directory: { group: plain, makedirs: true } }`,
  (path) => `${path}: { file.symlink: { target: elsewhere, makedirs: true } }`,
  (path) => `${path}: file.absent`,
  (path) => `${path}: { cmd.run: { name: 'false', creates: /etc/passwd } }`,
];
const stepsUnder = (folder: string, count: number, kinds = KINDS) =>
  Array.from({ length: count }, (_, index) => kinds[index % kinds.length](`${folder}/${index}`)).join('\n');

test('a host that is already right takes the same round trips for 5 steps as for 500', async () => {
  const roundTrips = [];
  for (const count of [5, 500]) {
    const states = stepsUnder(`/srv/of-${count}`, count);
    expect((await apply(states)).report.status).toBe('changed');
    const { report } = await apply(states);
    expect(report.status).toBe('ok');
    expect(report.steps).toHaveLength(count);
    roundTrips.push(report.roundTrips);
  }
  expect(roundTrips).toEqual([2, 2]);
});

test('changes to separate files, and their checks afterwards, share one round trip', async () => {
  const { report } = await apply(stepsUnder('/srv', 20, [KINDS[0]]));
  expect(report.status).toBe('changed');
  // The greeting, the first check, and seeing the session closed.
  expect(report.roundTrips).toBe(3 + 1);
});

test('commands between file steps cost a bounded number each', async () => {
  const kinds = [KINDS[3], (path) => `${path}: { cmd.run: { name: 'true' } }`];
  const { report } = await apply(stepsUnder('/srv/mixed', 60, kinds));
  expect(report.roundTrips).toBeLessThanOrEqual(2 + 60);
});
