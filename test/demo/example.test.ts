// The example project, applied by the built CLI to the demo's servers.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startDemo } from '../../src/demo/index.js';
import { afterThisFile, checkout, makeProject } from '../support/index.js';

test('it converges in one run, then changes nothing, then repairs only what was damaged', async () => {
  const demo = await startDemo(checkout);
  afterThisFile(() => demo.stop({}));
  const project = makeProject();
  const onHost = (name: string, path: string) => join(demo.dir, 'hosts', name, 'root', path);
  const read = (name: string, path: string) => readFileSync(onHost(name, path), 'utf8');
  const changedBy = async (...flags: string[]) => {
    const { code, json, stdout } = await project.tssh(['apply', '*', '--json', ...flags], { cwd: demo.dir });
    expect(code, stdout).toBe(0);
    return demo.hosts.flatMap((name) =>
      json.hosts[name].steps.filter(({ status }) => status === 'changed').map(({ id }) => `${name} ${id}`),
    );
  };

  const planned = await changedBy('--dry-run');
  expect(await changedBy()).toEqual(planned);
  const settings = read('web2', 'etc/shop/shop.conf');
  expect(settings).toContain('workers = 8\nlog_level = debug\npeers = web1, web2\ndatabase = db1:5432\n');
  expect(read('web1', 'srv/shop/current/index.html')).toBe('<h1>shop 1.4.2 on web1</h1>\n');
  expect(read('web2', 'etc/blog/blog.conf')).toContain('listen = 8081\nworkers = 2\n');
  expect(read('web1', 'etc/shop/session.key')).toMatch(/^[0-9a-f]{32}\s*$/);
  expect(read('db1', 'etc/motd')).toMatch(/^db1 \(STAGING\), \w+ on \w+\n/);
  expect(read('db1', 'etc/database.conf')).toBe('port = 5432\nallow = web1, web2\n');

  expect(await changedBy()).toEqual([]);

  expect(await demo.damage()).toContain('shop.conf on web2');
  writeFileSync(onHost('web1', 'etc/shop.ini'), '');
  expect(await changedBy()).toEqual(['web1 shop/old-settings', 'web2 shop/settings', 'web2 shop/restart']);
  expect(read('web2', 'etc/shop/shop.conf')).toBe(settings);
  expect(read('web2', 'srv/shop/restarts.log').match(/\n/g)).toHaveLength(2);
});

test('as shipped, it is valid and points at loopback only', async () => {
  const project = makeProject();
  expect((await project.tssh(['validate'], { cwd: checkout })).code).toBe(0);
  const { json } = await project.tssh(['hosts', '*', '--json'], { cwd: checkout });
  expect(Object.values(json.hosts)).toMatchObject(Array(3).fill({ host: '127.0.0.1' }));
});
