import { expect, test } from 'vitest';
import { readRun } from '../engine/scene.js';
import { startHost } from '../lab/index.js';
import { makeProject } from '../support/index.js';

test("a subnet is written once, as Salt writes it, and the host's resolver skips that line", async () => {
  const host = await startHost('debian');
  const project = makeProject({
    'states/top.sls': "base: { '*': [main] }\n",
    'states/main.sls':
      "'2001:db8::/64': { host.only: [hostnames: [skipped]] }\n'2001:db8::2': { host.only: [hostnames: [found]] }\n",
  });
  project.writeInventory({ web1: host });
  const apply = () => project.tssh(['apply', 'web1', '--json']);
  const first = await apply();
  expect(first.stdout + first.stderr).toContain('is a subnet, not an address');
  expect(Object.values(readRun(await apply()).statuses)).toEqual(['ok', 'ok']);
  expect(host.read('/etc/hosts').toString()).toContain('\n2001:db8::/64\tskipped\n');
  expect(host.trySh('getent -s files hosts skipped found').stdout).toMatch(/^2001:db8::2 +found\n$/);
});
