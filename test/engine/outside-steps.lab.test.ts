import { expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { makeProject } from '../support/index.js';

const CORE = `
conf: { file.managed: { name: /mnt/conf, contents: right } }
pool: { file.managed: { name: '/mnt/pool-{{host.name}}', delegate: lb } }
schema: { cmd.run: { name: touch /mnt/schema, creates: /mnt/schema, run_once: true, delegate: lb } }
include:
  - { state: site, as: shop, with: { dir: /mnt/shop } }
`;
const APP = `
on-conf: { file.managed: { name: /mnt/app, require: [conf] } }
on-pool: { test.nop: { require: [pool] } }
on-schema: { test.nop: { require: [schema] } }
on-site: { test.nop: { require: [shop/root] } }
once: { cmd.run: { name: echo ran >> /mnt/once, run_once: true, require: [conf] } }
`;

test('over SSH, each host has its outside steps checked where they would run, and none is changed', async () => {
  const [web1, web2, lb] = await Promise.all([1, 2, 3].map(() => startHost('debian')));
  const project = makeProject({
    'states/top.yaml': "'web*': [core, app]",
    'states/core.yaml': CORE,
    'states/site.yaml':
      "params: { dir: { type: string } }\n---\nroot: { file.directory: { name: '{{params.dir}}' } }",
    'states/app.yaml': APP,
  });
  project.writeInventory({ web1, web2, lb }, { project: 'shop' });
  const run = async (command: string, ...flags: string[]) => {
    const { code, json, stderr } = await project.tssh([command, 'web*', '--state=app', '--json', ...flags]);
    expect(json.error, stderr).toBeNull();
    const skippedOn = (name: string) =>
      json.hosts[name].steps.filter(({ status }) => status === 'skipped').map(({ id }) => id);
    return { code, web1: skippedOn('web1'), web2: skippedOn('web2') };
  };
  const files = () => [web1, web2, lb].map((host) => host.sh('echo $(ls /mnt)').trim());

  web2.sh('echo right > /mnt/conf; mkdir /mnt/shop');
  lb.sh('touch /mnt/pool-web1');
  const skipped = { web1: ['on-conf', 'on-schema', 'on-site', 'once'], web2: ['on-pool', 'on-schema'] };
  expect(await run('plan')).toMatchObject(skipped);
  expect(await run('apply', '--batch=1', '--max-fail=2', '--prune')).toEqual({ code: 1, ...skipped });
  expect(files()).toEqual(['', 'app conf once shop', 'pool-web1']);

  web1.sh('echo right > /mnt/conf; mkdir /mnt/shop');
  lb.sh('touch /mnt/pool-web2 /mnt/schema');
  expect(await run('apply', '--prune')).toEqual({ code: 0, web1: [], web2: [] });
  expect(files()).toEqual(['app conf once shop', 'app conf once shop', 'pool-web1 pool-web2 schema']);
});
