import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startHost, startRelay } from '../../lab/index.js';
import { makeProject } from '../../support/index.js';
import { aliasOf } from '../aliases.js';

test('a waiting host goes on after a cut connection, and after a wait longer than its keepalive_timeout', async () => {
  const host = await startHost('debian');
  const relay = await startRelay(host);
  const project = makeProject({
    'states/top.yaml': "db: [db]\n'cut,idle': [web]\n",
    'states/db.yaml': "ready: { cmd.run: { name: 'until [ -e /srv/go ]; do sleep 0.2; done' } }\n",
    'states/web.yaml': `
/srv/before-{{host.name}}: { file.managed: { contents: x } }
after: { cmd.run: { name: 'echo {{host.name}} >>/srv/log', onchanges: [{ hosts: db, id: ready }] } }
`,
  });
  const hosts = {
    db: host.settings(),
    cut: aliasOf(relay, 'cut'),
    idle: { ...aliasOf(host, 'idle'), keepalive_timeout: '2s' },
  };
  project.write('inventory/hosts.json', JSON.stringify({ hosts }));

  const run = project.spawn(['apply', '*']);
  for (const name of ['cut', 'idle']) await run.waitFor(new RegExp(`^${name} +waiting for ready on db`, 'm'));
  relay.cut();
  // A host's shell exits when it has heard nothing for twice keepalive_timeout.
  await sleep(5000);
  host.sh('touch /srv/go');
  const { code, stdout } = await run.done;
  expect(code, stdout).toBe(0);
  expect(host.sh('sort /srv/log')).toBe('cut\nidle\n');
});
