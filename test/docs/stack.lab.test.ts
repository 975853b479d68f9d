import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { makeProject } from '../support/index.js';
import { filesOn } from './markdown.js';

const filesBelow = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));

const stepsThatChange = ({ hosts }) =>
  Object.entries(hosts).flatMap(([name, { steps }]) =>
    steps.filter(({ status }) => status !== 'ok').map((step) => `${name} ${step.status} ${step.id}`),
  );

test('the guide brings up a database, an application and a proxy, and undoes a bad release', async () => {
  const [lb1, web1, web2, db1] = await Promise.all([1, 2, 3, 4].map(() => startHost('server')));
  for (const host of [lb1, web1, web2, db1]) host.addDefaultRoute();
  const project = makeProject(filesOn('guides/stack.md'));
  project.writeInventory({ lb1, web1, web2, db1 }, { user: 'deploy', sudo: true });
  const printed: string[] = [];
  const tssh = async (line: string, code = 0) => {
    const result = await project.tssh(line.split(' '));
    printed.push(result.stdout, result.stderr);
    expect(result.code, result.stdout + result.stderr).toBe(code);
    return result;
  };
  const get = async ({ address }, port = 80) =>
    (await fetch(`http://${address}:${port}/`, { headers: { connection: 'close' } })).text();
  const answers = [`web1: shop from ${web1.address}\n`, `web2: shop from ${web2.address}\n`];

  await tssh('plan *');
  const plan = await tssh('plan * --json');
  expect(db1.sh('ls /root; ls /etc')).not.toMatch(/password|postgresql/);
  const first = await tssh('apply * --diff');
  expect(first.stdout).toMatch(/^lb1 +waiting for healthy on web/m);
  const applied = await tssh('jobs show --json');
  // A blank host has no curl, so the plan cannot tell that the health check will change nothing.
  const foretold = stepsThatChange(plan.json).filter((step) => !step.endsWith(' healthy'));
  expect(foretold.sort()).toEqual(stepsThatChange(applied.json).sort());

  // nginx reloads in the background, and then takes the servers in turn.
  const seen = new Set();
  await expect.poll(async () => [...seen.add(await get(lb1))]).toEqual(expect.arrayContaining(answers));
  expect(stepsThatChange((await tssh('apply * --json')).json)).toEqual([]);

  const program = project.read('states/shop.pl');
  const pid = () => web2.sh('systemctl show --property=MainPID shop');
  const before = pid();
  project.write('states/shop.pl', program.replace('current_user', 'no_such_column'));
  const bad = await tssh('apply @web --batch 1 --rollback-on-failure --var start_within=2s', 1);
  expect(bad.stdout).toMatch(
    /web1 +failed[^]*healthy[^]*rollback: \S+ \/srv\/shop\/shop.pl[^]*rollback: service/,
  );
  expect(bad.stdout).toMatch(/web2 +skipped/);
  for (const host of [web1, web2]) expect(host.sh('cat /srv/shop/shop.pl')).toBe(program);
  expect(pid()).toBe(before);
  await expect.poll(() => Promise.all([get(web1, 8080), get(web2, 8080)])).toEqual(answers);
  expect(answers).toContain(await get(lb1));

  const password = db1.sh('cat /root/shop.password').trim();
  expect(web1.sh('cat /etc/shop.env')).toMatch(/PGPASSWORD=[0-9a-f]{32}\n/);
  expect(web1.sh('cat /etc/shop.env')).toContain(password);
  expect([...printed, ...filesBelow(project.dir)].filter((text) => text.includes(password))).toEqual([]);
  for (const host of [db1, web1]) expect(host.trySh(`grep -rl ${password} /var/lib/tssh`).stdout).toBe('');
}, 400_000);
