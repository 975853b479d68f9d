import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { startHost, startRelay } from '../lab/index.js';
import { checkout, cliPath, makeFolder, startProcess } from '../support/index.js';
import { counted, file, paused, remains, run, stageOn } from './stage.js';

let host, stage;
beforeAll(async () => {
  host = await startHost('debian');
  stage = stageOn(host);
});

test('killed: its command finishes under the lock, and the next run reports it and converges', async () => {
  const states = {
    slow: run(`${paused('k')}; touch /srv/k.done`, { creates: '/srv/k.done' }),
    '/srv/k': file('x'),
  };
  const killed = stage.start(states);
  await stage.appears('/srv/k.count');
  killed.kill('SIGKILL');
  await killed.done;
  expect((await stage.apply(states)).report.status).toBe('locked');
  stage.go('k');
  const { code, statuses, report } = await stage.apply(states, '--lock-wait', '60s');
  expect([code, statuses, stage.count('k')]).toEqual([0, { slow: 'ok', '/srv/k': 'changed' }, 1]);
  expect(report.notices).toEqual([expect.stringMatching(/slow \(cmd.run\).*exit 0/)]);
  expect((await stage.apply(states)).report.notices).toEqual([]);
  await expect.poll(() => remains(host)).toBe('');
});

test('removed mid-run: the run still reconnects and ends', async () => {
  const installed = makeFolder({ 'package.json': '{"type":"module","version":"0.0.0"}' });
  cpSync(dirname(cliPath), join(installed, 'dist'), { recursive: true });
  symlinkSync(join(checkout, 'node_modules'), join(installed, 'node_modules'));
  const relay = await startRelay(host);
  const { project } = stageOn(host, {}, relay);
  host.write('/srv/edited', 'a=1\n');
  const states = {
    slow: run(paused('r')),
    '/srv/edited': { 'file.replace': { pattern: '^a=\\d+', repl: 'a=2' } },
    '/srv/timed': file('x', { revert_unless_reachable: '30s' }),
    last: run('echo last'),
  };
  project.write('states/main.yaml', JSON.stringify(states));
  const args = [join(installed, 'dist/tssh.js'), 'apply', 'web1', '--diff'];
  const applying = startProcess(process.execPath, args, { cwd: project.dir, env: project.env });
  await stage.appears('/srv/r.count');
  for (const name of ['dist', 'node_modules', 'package.json'])
    rmSync(join(installed, name), { recursive: true });
  relay.cut();
  stage.go('r');
  expect(await applying.done).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('4 changed'),
    stderr: '',
  });
});

test('the first signal waits for the running step, and starts no other', async () => {
  const applying = stage.start({ slow: run(paused('s1')), next: run(counted('s1next')) });
  await stage.appears('/srv/s1.count');
  applying.kill('SIGTERM');
  await applying.waitFor(/./);
  stage.go('s1');
  const { code, statuses } = await applying.result();
  expect([code, statuses, stage.count('s1next')]).toEqual([143, { slow: 'changed', next: 'skipped' }, 0]);
});

test('a second signal leaves the step to finish on its host', async () => {
  const applying = stage.start({ slow: run(`${paused('s2')}; touch /srv/s2.done`) });
  await stage.appears('/srv/s2.count');
  const again = setInterval(() => applying.kill('SIGINT'), 300);
  const { code, steps } = await applying.result().finally(() => clearInterval(again));
  expect([code, steps.slow.comment]).toEqual([130, expect.stringContaining('outcome unknown')]);
  stage.go('s2');
  await stage.appears('/srv/s2.done');
});
