import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRun } from '../engine/scene.js';
import { startHost } from '../lab/index.js';
import { settle } from '../resources/settle.js';
import { checkout, makeProject } from '../support/index.js';

test('the server state sets up a bare Debian host with the real packages', { timeout: 600_000 }, async () => {
  const host = await startHost('server');
  const project = makeProject();
  cpSync(join(checkout, 'states'), project.path('states'), { recursive: true });
  const key = host.sh('cat /root/.ssh/authorized_keys').trim();
  const vars = { admins: { admin1: { key } }, former_admins: ['plain'] };
  const apply = async (state: string, ...flags: string[]) =>
    readRun(await project.tssh(['apply', 'web1', '--state', state, '--json', ...flags]));

  project.writeInventory({ web1: host }, { user: 'deploy', sudo: true, vars });
  await settle(apply, 'server');

  project.writeInventory({ web1: host }, { user: 'admin1', sudo: true, vars });
  const { report } = await apply('server', '--var', 'postgresql_connections=77');
  const changed = report.steps
    .filter(({ status }) => status !== 'ok')
    .map(({ id, status }) => `${id} ${status}`);
  expect(changed).toEqual(['postgresql-settings changed', 'postgresql-cluster changed']);

  const asShop = (command: string) => host.sh(`cd / && runuser -u shop -- ${command}`);
  expect(asShop("psql -qtA -c 'create table orders ()' -c 'show max_connections'")).toBe('77\n');
  const [, job] = /^\d+ 3 \* \* \* (.*)$/m.exec(host.sh('crontab -u shop -l'));
  asShop(job);
  expect(host.sh('pg_restore --list /var/backups/shop/shop-*.dump')).toContain('TABLE public orders shop');
  expect(host.sh('cat /usr/local/bin/back-up-blog')).toContain('-mtime +14 ');
  expect(await (await fetch(`http://${host.address}/`)).text()).toContain('web1 is managed by tssh');
  expect(host.trySh('id plain').code).toBe(1);
});
