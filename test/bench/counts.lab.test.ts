// What makes tssh fast, in counts that no load can change. The times are the benchmark's.
import { beforeAll, expect, test } from 'vitest';
import { startHost, startRelay } from '../lab/index.js';
import { runProcess } from '../support/index.js';
import { stateFiles, tsshOn } from './tools/tssh.js';
import { fingerprint, makeEmpty, makeRight, requireRight, workload } from './w50.js';

let host;
let relay;
beforeAll(async () => {
  host = await startHost('debian');
  relay = await startRelay(host);
  // The watcher starts a sleep every second, which would make the count depend on speed.
  host.sh(
    `printf '#!/bin/sh\\nexec /bin/sleep 3600\\n' >/usr/local/bin/sleep; chmod 755 /usr/local/bin/sleep`,
  );
});

/** A host has its own process ids, and gives them out in order. */
const nextPid = () => Number(host.sh('echo $$'));

async function costOf(files, ...args: string[]) {
  const { argv, cwd } = tsshOn({ web1: relay.settings() }, files)(...args, '--json');
  const [pid, bytes, connections] = [nextPid(), relay.bytes('up'), relay.connections()];
  const { code, json, stderr } = await runProcess(argv[0], argv.slice(1), { cwd, env: { HOME: cwd } });
  expect(code, stderr).toBe(0);
  expect(relay.connections() - connections).toBe(1);
  const { status, roundTrips } = json.hosts.web1;
  return { status, roundTrips, processes: nextPid() - pid, kilobytes: (relay.bytes('up') - bytes) / 1024 };
}

async function costWhenRight(steps: number, jinja = false) {
  const work = workload(steps);
  makeRight(host, work, ['web1']);
  host.sh('mkdir -p -m 700 /var/lib/tssh/sessions');
  const before = fingerprint(host);
  const cost = await costOf(stateFiles(work, jinja), 'apply', 'web1');
  expect([cost.status, fingerprint(host)]).toEqual(['ok', before]);
  return cost;
}

test('a host that is right costs the same for 50 steps as for 500, but for their names', async () => {
  const [small, large] = [await costWhenRight(50), await costWhenRight(500)];
  expect(small.roundTrips).toBeLessThanOrEqual(3);
  expect(small.processes).toBeLessThanOrEqual(40);
  expect(small.kilobytes).toBeLessThan(17);
  expect([large.roundTrips, large.processes]).toEqual([small.roundTrips, small.processes]);
  expect(large.kilobytes - small.kilobytes).toBeLessThan(450 * 0.1);
});

test('a Salt tree costs no more than a native one', async () => {
  const [native, salt] = [await costWhenRight(50), await costWhenRight(50, true)];
  expect([salt.roundTrips, salt.processes]).toEqual([native.roundTrips, native.processes]);
});

test('only the file that differs travels', async () => {
  const right = await costWhenRight(50);
  const work = workload();
  host.sh(`echo other >/srv/w50/web1${work.statics[0].path}`);
  const cost = await costOf(stateFiles(work), 'apply', 'web1');
  requireRight(host, work, ['web1'], 'tssh');
  // The file's 20, and the functions that write.
  expect(cost.kilobytes - right.kilobytes).toBeLessThan(34);
});

test('replacing files costs processes for each directory, not for each file', async () => {
  const names = Array.from({ length: 90 }, (_, index) => `tree/${index % 3}/${index}`);
  const files = {
    'states/top.yaml': "'*': [main]\n",
    'states/main.yaml': '/srv/tree: { file.recurse: { source: tree, show_changes: false } }\n',
    ...Object.fromEntries(names.map((name) => [`states/${name}`, 'new\n'])),
  };
  host.sh(`cd /srv; mkdir -p -m 755 tree tree/0 tree/1 tree/2; echo old | tee ${names.join(' ')}`);
  const [replacing, right] = [await costOf(files, 'apply', 'web1'), await costOf(files, 'apply', 'web1')];
  expect([replacing.status, right.status]).toEqual(['changed', 'ok']);
  expect(replacing.processes - right.processes).toBeLessThanOrEqual(45);
});

test('a first run costs a bounded amount for each step', async () => {
  const work = workload();
  makeEmpty(host, work);
  const cost = await costOf(stateFiles(work), 'apply', 'web1');
  requireRight(host, work, ['web1'], 'tssh');
  expect(cost.roundTrips).toBeLessThanOrEqual(18);
  expect(cost.processes).toBeLessThanOrEqual(255);
  expect(cost.kilobytes).toBeLessThan(200);
});
