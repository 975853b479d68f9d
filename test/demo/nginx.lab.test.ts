import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { checkout, makeProject } from '../support/index.js';

const TEMPLATE = 'states/nginx/nginx.conf.hbs';

test('the nginx state installs and serves, and each change of its template is one reload', async () => {
  const host = await startHost('systemd');
  const project = makeProject();
  cpSync(join(checkout, 'states'), project.path('states'), { recursive: true });
  project.writeInventory({ www: host }, { user: 'deploy', sudo: true });

  const apply = async (...flags: string[]) => {
    const { code, json } = await project.tssh(['apply', 'www', '--state', 'nginx', '--json', ...flags]);
    const notOk = json.hosts.www.steps.filter(({ status }) => status !== 'ok');
    return { code, steps: notOk.map((step) => `${step.status} ${step.function} ${step.name}`) };
  };
  // nginx reloads in the background, and an open connection would stay with an old worker.
  const get = (port = 80) => fetch(`http://${host.address}:${port}/`, { headers: { connection: 'close' } });
  const edit = (from: string, to: string) =>
    project.write(TEMPLATE, project.read(TEMPLATE).replace(from, to));
  const mainPid = () => host.sh('systemctl show --property=MainPID --value nginx');
  const reloads = () =>
    host.sh('journalctl --sync; journalctl -u nginx -o cat').match(/^Reloaded /gm)?.length;

  const everything = {
    code: 0,
    steps: [
      'changed pkg.installed nginx',
      'changed file.managed /var/www/site/index.html',
      'changed file.managed /etc/nginx/nginx.conf',
      'changed service.running nginx',
    ],
  };
  expect(await apply('--dry-run')).toEqual(everything);
  expect(await apply()).toEqual(everything);
  await expect.poll(async () => (await get()).text()).toContain('www is managed by tssh');
  expect(host.sh('systemctl is-enabled nginx')).toBe('enabled\n');
  await expect.poll(reloads).toBe(1);
  const pid = mainPid();

  expect(await apply()).toEqual({ code: 0, steps: [] });

  edit('sendfile on;', 'add_header Edition second;');
  const reloaded = { code: 0, steps: everything.steps.slice(2) };
  expect(await apply()).toEqual(reloaded);
  await expect.poll(async () => (await get()).headers.get('edition')).toBe('second');
  expect(await apply()).toEqual({ code: 0, steps: [] });
  await expect.poll(reloads).toBe(2);

  expect(await apply('--var', 'nginx_port=8080')).toEqual(reloaded);
  await expect.poll(async () => (await get(8080)).status).toBe(200);

  const working = host.read('/etc/nginx/nginx.conf');
  edit('add_header', 'no_such_directive');
  expect(await apply()).toEqual({
    code: 1,
    steps: ['failed file.managed /etc/nginx/nginx.conf', 'skipped service.running nginx'],
  });
  expect(host.read('/etc/nginx/nginx.conf')).toEqual(working);
  await expect.poll(reloads).toBe(3);
  expect(mainPid()).toBe(pid);
});
