import { expect, test } from 'vitest';
import { sceneOn } from '../engine/scene.js';
import { startHost } from '../lab/index.js';

const KEY = 'AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA';

const stepsFor = (n: number) => `
user${n}:
  user.present: { groups: [users], password: '*' }
  group.present: {}
  ssh_auth.present: { name: ${KEY}, user: user${n} }
  cron.present: { name: 'true', user: user${n}, special: '@yearly' }
  host.present: { ip: 10.0.0.${n} }
  service.dead: {}
`;

test('a host that is right takes as many round trips for twelve users as for one', async () => {
  const { apply } = sceneOn(await startHost('sysvinit'));
  const many = Array.from({ length: 12 }, (_, n) => stepsFor(n)).join('');
  expect((await apply(many)).code).toBe(0);
  const [one, twelve] = [(await apply(stepsFor(0))).report, (await apply(many)).report];
  expect([one.status, twelve.status, twelve.roundTrips]).toEqual(['ok', 'ok', one.roundTrips]);
});
