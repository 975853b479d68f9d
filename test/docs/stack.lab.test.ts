import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject } from '../support/index.js';
import { filesOn } from './markdown.js';
import { startStack } from './stack.js';

const filesBelow = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));

const stepsThatChange = ({ hosts }) =>
  Object.entries(hosts).flatMap(([name, { steps }]) =>
    steps.filter(({ status }) => status !== 'ok').map((step) => `${name} ${step.status} ${step.id}`),
  );

test('the guide brings up a firewalled database, application and TLS proxy, and undoes a bad release', async () => {
  const { hosts, answers, getSite, knockOnAll } = await startStack('server');
  const { lb1, web1, web2, db1 } = hosts;
  const project = makeProject(filesOn('guides/stack.md'));
  project.writeInventory(hosts, { user: 'deploy', sudo: true });
  const printed: string[] = [];
  const tssh = async (line: string, code = 0) => {
    const result = await project.tssh(line.split(' '));
    printed.push(result.stdout, result.stderr);
    expect(result.code, result.stdout + result.stderr).toBe(code);
    return result;
  };

  await tssh('plan *');
  const plan = await tssh('plan * --json');
  expect(db1.sh('ls /root; ls /etc')).not.toMatch(/password|postgresql/);
  const first = await tssh('apply * --diff');
  expect(first.stdout).toMatch(/^lb1 +waiting for (?:authority on db1|healthy on web)/m);
  const applied = await tssh('jobs show --json');
  // A blank host has no curl, so the plan cannot tell that the health check will change nothing.
  const foretold = stepsThatChange(plan.json).filter((step) => !step.endsWith(' healthy'));
  expect(foretold.sort()).toEqual(stepsThatChange(applied.json).sort());

  // nginx reloads in the background, and then takes the servers in turn.
  const seen = new Set();
  await expect.poll(async () => [...seen.add(await getSite())]).toEqual(expect.arrayContaining(answers));
  expect(stepsThatChange((await tssh('apply * --json')).json)).toEqual([]);
  expect(await knockOnAll()).toEqual(Array(4).fill('timeout'));
  const functions = Object.values(applied.json.hosts).flatMap(({ steps }) =>
    steps.map((step) => step.function),
  );
  expect(functions).not.toContain('cmd.run');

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
  await expect
    .poll(() => [web1, web2].map((host) => host.trySh('curl -s 127.0.0.1:8080').stdout))
    .toEqual(answers);
  expect(answers).toContain(await getSite());

  const password = db1.sh('cat /root/shop.password').trim();
  expect(web1.sh('cat /etc/shop.env')).toMatch(/PGPASSWORD=[0-9a-f]{32}\n/);
  expect(web1.sh('cat /etc/shop.env')).toContain(password);
  const keys = [db1, lb1].map((host) => host.sh('sed -n 2p /etc/ssl/private/shop*.key').trim());
  const texts = [...printed, ...filesBelow(project.dir)];
  for (const secret of [password, ...keys]) expect(texts.filter((text) => text.includes(secret))).toEqual([]);
  for (const host of [db1, web1]) expect(host.trySh(`grep -rl ${password} /var/lib/tssh`).stdout).toBe('');
}, 400_000);
