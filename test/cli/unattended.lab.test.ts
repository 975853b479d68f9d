import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { fleetOn, statusesOf, takeLines } from '../engine/aliases.js';
import { startHost } from '../lab/index.js';
import { cliPath, runProcess } from '../support/index.js';

const host = await startHost('debian');
const WEB = ['web1', 'web2'];
const TWO_STEPS = 'a: { cmd.run: { name: echo a >>/tmp/log } }\nb: { cmd.run: { name: echo b >>/tmp/log } }';

test('with no environment and in another folder, a quiet apply speaks only of change', async () => {
  const { dir } = fleetOn(host, WEB, '/tmp/{{host.name}}: file.managed');
  const args = [cliPath, '-C', dir, 'apply', '*', '--quiet', '--detailed-exit-code'];
  const apply = () => runProcess(process.execPath, args, { cwd: '/', env: {} });
  expect(await apply()).toMatchObject({ code: 4, stdout: expect.stringContaining('/tmp/web2'), stderr: '' });
  expect(await apply()).toEqual({ code: 0, stdout: '', stderr: '' });
});

test('--timeout ends a run that would not end, and reports it', async () => {
  const fleet = fleetOn(host, ['slow', 'next'], 'sleep 600: cmd.run');
  const { code, json, stderr } = await fleet.run('apply * --parallel 1 --timeout 2s --json --metrics m.prom');
  expect([code, json.error.code, json.hosts.next.status]).toEqual([124, 'timeout', 'skipped']);
  expect(stderr).toMatch(/^error: Stopped by --timeout after 2s.*\n$/);
  expect(fleet.read('m.prom')).toContain('tssh_last_run_success{run="m"} 0\n');
});

test('--metrics keeps the last success through a failure and a refusal', async () => {
  const fleet = fleetOn(host, WEB, 'true: cmd.run');
  const metrics = async () => {
    await fleet.run('apply * --metrics fleet.prom');
    const lines = fleet.read('fleet.prom').trimEnd().split('\n');
    const samples = lines.filter((line) => !/^# (HELP|TYPE) tssh_\w+ \S/.test(line));
    const sample = (line) => /^tssh_(\w+)\{(?:host="(\w+)",)?run="fleet"\} ([\d.]+)$/.exec(line);
    return Object.fromEntries(
      samples.map(sample).map(([, name, of, value]) => [of ? `${name} ${of}` : name, +value]),
    );
  };
  const first = await metrics();
  expect(first).toMatchObject({ last_run_success: 1, last_run_hosts: 2, 'host_changed_steps web2': 1 });
  expect(first.last_success_timestamp_seconds).toBe(first.last_run_timestamp_seconds);
  expect(Math.abs(first.last_run_timestamp_seconds - Date.now() / 1000)).toBeLessThan(600);
  expect(statSync(fleet.path('fleet.prom')).mode & 0o777).toBe(0o644);

  fleet.write('fleet.prom', fleet.read('fleet.prom').replace(/ \d{10}$/gm, ' 1234'));
  fleet.write('states/main.yaml', 'false: cmd.run');
  fleet.setDown(['web2']);
  const kept = {
    last_run_success: 0,
    last_success_timestamp_seconds: 1234,
    'host_last_success_timestamp_seconds web1': 1234,
  };
  expect(await metrics()).toMatchObject({ ...kept, 'host_failed_steps web1': 1, 'host_unreachable web2': 1 });
  fleet.write('states/main.yaml', 'a: no.such');
  expect(await metrics()).toMatchObject(kept);
});

test('--events FILE appends the whole story, beside the JSON document', async () => {
  const fleet = fleetOn(host, WEB, 'true: cmd.run');
  fleet.write('events.jsonl', '{"type":"older"}\n');
  const { json } = await fleet.run('apply web1 --events events.jsonl --json --splay 100ms');
  const events = fleet
    .read('events.jsonl')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(events.map(({ type }) => type).join(' ')).toBe(
    'older run-started host-started host-planned step-started step-finished host-finished run-finished',
  );
  expect(events[5]).toMatchObject({ time: expect.stringMatching(/Z$/), step: json.hosts.web1.steps[0] });
});

test('a full disk under the log, the events, the metrics and the history stops nothing', async () => {
  const fleet = fleetOn(host, WEB, TWO_STEPS);
  const disk = fleet.path('disk');
  mkdirSync(disk);
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=8k', 'tmpfs', disk]);
  onTestFinished(() => void execFileSync('umount', [disk]));
  fleet.write('disk/m.prom', 'old');
  writeFileSync(`${disk}/filler`, Buffer.alloc(4096));

  const script = '"$@" apply web1 --events disk/events --metrics disk/m.prom >disk/log';
  const env = { ...fleet.env, TSSH_HISTORY: disk };
  const { code, stderr } = await runProcess('sh', ['-c', script, 'sh', process.execPath, cliPath], {
    cwd: fleet.dir,
    env,
  });
  expect([code, takeLines(host, '/tmp/log')]).toEqual([0, ['a', 'b']]);
  expect(stderr.match(/ENOSPC/g)).toHaveLength(4);
  expect(fleet.read('disk/m.prom')).toBe('old');
  expect(readdirSync(disk).sort()).toEqual(['events', 'filler', 'jobs', 'log', 'm.prom']);
});

test('a history that fills up half-way is cut short, and the run is not', async () => {
  const fleet = fleetOn(host, WEB, `seq 9000: cmd.run\n${TWO_STEPS}`);
  const disk = fleet.path('.tssh');
  mkdirSync(disk);
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=16k', 'tmpfs', disk]);
  onTestFinished(() => void execFileSync('umount', [disk]));
  const { code, json, stderr } = await fleet.run('apply web1 --json');
  expect([code, statusesOf(json), takeLines(host, '/tmp/log')]).toEqual([0, 'changed', ['a', 'b']]);
  expect(stderr).toMatch(/^warning: The record of job \S+ is cut short: ENOSPC.*\n$/);
  expect((await fleet.run('jobs show --json')).json.error.code).toBe('unfinished');
});

test('bad flags exit 2 with what was expected, and start no job', async () => {
  const fleet = fleetOn(host, WEB, TWO_STEPS);
  for (const [flags, message] of [
    ['--batch 0', /expected whole numbers from 1/],
    ['--max-fail -1', /expected a whole number from 0/],
    ['--shard 3/2', /expected I\/N/],
    ['--timeout 0', /Expected a duration above 0/],
    ['--splay soon', /Expected a duration/],
    ['--splay 1h --timeout 1m', /must be the shorter/],
    ['--events --json', /Give --events a file/],
    ['--events web2', /took the target web2 for its file/],
    ['--events no/such', /needs a file that can be written/],
    ['--metrics states', /expected a regular file/],
    ['--metrics no/such.prom', /in a folder that exists/],
  ] as const) {
    expect(await fleet.run(`apply web1 ${flags}`)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  }
  expect(readdirSync(fleet.dir).sort()).toEqual(['inventory', 'states']);
});
