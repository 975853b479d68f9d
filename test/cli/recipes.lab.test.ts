import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fleetOn } from '../engine/aliases.js';
import { makeController } from '../lab/controller.js';
import { startHost } from '../lab/index.js';
import { checkout, cliPath, runProcess } from '../support/index.js';

const manual = readFileSync(join(checkout, 'docs/guides/cron.md'), 'utf8');
const recipe = (start: string) => manual.slice(manual.indexOf(start) + start.length).split('```')[0];
const SLOW_POLL = { timeout: 90_000, interval: 200 };

const host = await startHost('scheduler');
makeController(host, 'root');
host.write('/srv/fleet/inventory/hosts.yaml', `hosts: { web1: { host: ${host.address} } }`);
host.write('/srv/fleet/states/top.yaml', "'*': [main]");
host.write('/srv/fleet/states/main.yaml', '/etc/managed: { file.managed: { contents: right } }');
host.sh('mkdir -p /var/lib/prometheus/node-exporter');

test('a real cron daemon runs the crontab, and mails only what changed', async () => {
  const crontab = recipe('```crontab\n');
  host.sh('crontab -', { input: crontab });
  // The same command when the daemon starts, so as not to wait for the half hour.
  host.sh('crontab -', {
    input: crontab.replace('*/30 * * * *', '@reboot').replace('--splay 60s', '--splay 1s'),
  });
  host.sh('printf "#!/bin/sh\\ncat >>/tmp/mail\\n" >/usr/sbin/sendmail; chmod +x /usr/sbin/sendmail');
  const metrics = '/var/lib/prometheus/node-exporter/tssh.prom';
  async function tick() {
    host.sh(`rm -f /run/crond.reboot ${metrics}; : >/tmp/mail; systemctl restart cron`);
    await expect
      .poll(() => host.trySh(`test -e ${metrics} && ! pgrep -P $(cat /run/crond.pid)`).code, SLOW_POLL)
      .toBe(0);
    expect(host.sh(`cat ${metrics}`)).toContain('tssh_last_run_success{run="tssh"} 1');
    return host.sh('cat /tmp/mail');
  }
  expect(await tick()).toMatch(/web1 +changed[^]*\/etc\/managed/);
  expect(host.sh('cat /etc/managed')).toBe('right\n');
  expect(await tick()).toBe('');
  host.sh('crontab -r');
});

test('the systemd timer repairs a host', async () => {
  for (const unit of ['service', 'timer']) {
    const path = `/etc/systemd/system/tssh.${unit}`;
    host.write(path, recipe(`# ${path}\n`));
  }
  host.sh('echo wrong >/etc/managed; systemctl enable --now tssh.timer');
  await expect.poll(() => host.sh('journalctl -u tssh.service'), SLOW_POLL).toMatch(/Finished|Failed/);
  expect(host.sh('systemctl show --value -p Result tssh.service; cat /etc/managed')).toBe('success\nright\n');
  host.sh('systemctl disable --now tssh.timer');
});

test('the CI recipes check, find drift, shard and merge', async () => {
  const fleet = fleetOn(host, ['a', 'b', 'c'], '/tmp/{{host.name}}: file.managed');
  const job = (name: string, more = {}) =>
    runProcess('sh', ['-c', `tssh() { "$NODE" "$CLI" "$@"; }\n${recipe(`# ${name}\n`)}`], {
      cwd: fleet.dir,
      env: { ...fleet.env, NODE: process.execPath, CLI: cliPath, SHARDS: '2', ...more },
    });
  expect([(await job('check')).code, (await job('drift')).code]).toEqual([0, 4]);
  await job('shard', { SHARD: '1' });
  expect((await job('merge')).code).toBe(2);
  await job('shard', { SHARD: '2' });
  expect(await job('merge')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('3 hosts: 3 changed'),
  });
  expect(await job('drift')).toEqual({ code: 0, stdout: '', stderr: '' });
});
