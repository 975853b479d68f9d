import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { startHost } from '../../lab/index.js';
import { stageOn } from '../../survival/stage.js';

const OTHER = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA other';
const FILE = '/home/deploy/.ssh/authorized_keys';

let host, own;
beforeAll(async () => {
  host = await startHost('debian');
  own = readFileSync(`${host.settings().identity_file}.pub`, 'utf8').trim();
});

const manage = (user: string, ssh_keys: string[], more = {}) => ({
  'ssh_auth.manage': { user, ssh_keys, ...more },
});
const asDeploy = (more = {}) => stageOn(host, { user: 'deploy', sudo: true, connect_timeout: '2s', ...more });

test.each(['ssh2', 'openssh'])(
  'with %s, the key of the login stays, though it goes from another user',
  async (transport) => {
    host.write('/home/plain/.ssh/authorized_keys', `# mine\r\n${own}\r\nrsa-sha2-512 AAAAB3 odd\r\n`);
    const { steps } = await asDeploy({ transport }).apply({
      deploy: manage('deploy', [OTHER]),
      plain: manage('plain', [OTHER]),
    });
    expect(steps.deploy.comment).toContain('the key that this run logged in with');
    expect(host.sh(`cat ${FILE}`).trim()).toBe(own);
    expect(steps.plain.comment).toBe('authorized the key and removed 2 other keys');
    expect(host.sh('cat /home/plain/.ssh/authorized_keys')).toBe(`# mine\r\n${OTHER}\r\n`);
  },
);

test('under a revert timer the removal is tried, and undone if no login works', async () => {
  const { apply } = asDeploy();
  const { steps } = await apply({ deploy: manage('deploy', [OTHER], { revert_unless_reachable: '2s' }) });
  expect(steps.deploy.comment).toMatch(/^The host reverted the change/);
  const states = { deploy: manage('deploy', [own, OTHER]) };
  expect([(await apply(states)).statuses, (await apply(states)).statuses]).toEqual([
    { deploy: 'changed' },
    { deploy: 'ok' },
  ]);
});

test('the key can go when the run moves to a user who has one', async () => {
  const guard = { revert_unless_reachable: { within: '20s', user: 'deploy' } };
  const { statuses } = await stageOn(host).apply({ root: manage('root', [], guard) });
  expect([statuses, host.sh('cat /root/.ssh/authorized_keys')]).toEqual([{ root: 'changed' }, '']);
});
