// What every built-in state function promises, checked on real hosts with the cases of cases.ts.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { apply, openProject } from '../../../src/index.js';
import { pathsOf } from '../../../src/platform/api/operation.js';
import { builtinStates } from '../../../src/resources/index.js';
import { addDebs, startHost } from '../../lab/index.js';
import { makeFolder, makeProject } from '../../support/index.js';
import { LIST } from '../container/engines.js';
import { DUMP, START_MARIADB, START_POSTGRES, START_RABBITMQ, WITH_RABBITMQ } from '../database/servers.js';
import { listenInLab } from '../http/listen.js';
import { addLanguagePackages } from '../languages/packages.js';
import { installDaemon } from '../service/daemons.js';
import { cases as allCases, PACKAGES, WINDOWS_ONLY } from './cases.js';

const cases = Object.fromEntries(
  Object.entries(allCases).filter(([, { on }]) => on !== 'rabbitmq' || WITH_RABBITMQ),
);
const server = createServer((_, response) => response.end('fine'));
const kindOf = (name: string) => cases[name].on ?? 'sysvinit';
/** These run commands whose results they cannot name. */
const OWNS_NOTHING = /^(?:cmd|module)\.|^(?:system\.reboot|pkg\.uptodate)$/;
const KINDS = [...new Set(Object.keys(cases).map(kindOf))];

/** Every change that a function returned, with the paths that it said it managed at the time. */
const changes: { name: string; change; managed: string[] }[] = [];

/** What the first step of each function owns. */
const owned = {};

function recording(definition) {
  async function record(result, args, host) {
    owned[definition.name] ??= definition.owns(args);
    if (result.kind !== 'change') return result;
    const managed = (await definition.manages?.(args, host, '/etc')) ?? [];
    changes.push({ name: definition.name, change: result, managed });
    if (!result.after) return result;
    return { ...result, after: async (now, results) => record(await result.after(now, results), args, now) };
  }
  const methods = ['check', 'react']
    .filter((method) => definition[method])
    .map((method) => [
      method,
      async (args, host) => record(await definition[method](args, host), args, host),
    ]);
  return { ...definition, ...Object.fromEntries(methods) };
}

/** The files, mounts and services of a host, without the folders that a login or a read writes to. */
const SNAPSHOT = `find / -xdev \\( -path /var/log -o -path /var/lib/tssh -o -path /var/cache/apt -o -path /var/lib/postgresql -o -path /var/lib/mysql -o -path /var/lib/rabbitmq -o -path /var/lib/containers -o -path /run -o -path /tmp \\) -prune \\
    -o -type d -printf '%p %m %u\\n' -o -printf '%p %C@\\n'
  findmnt -rn | grep -v /run/; cat /proc/sys/kernel/random/boot_id /proc/sys/net/core/somaxconn
  [ ! -d /run/systemd/system ] || systemctl show -p Id -p MainPID dead running
  [ ! -d /var/lib/containers ] || { ${LIST}; }
  [ ! -d /var/lib/rabbitmq ] || rabbitmqctl export_definitions - </dev/null`;

function prepare(kind: string, host, project) {
  if (kind === 'systemd') installDaemon(host);
  if (kind === 'rabbitmq') host.sh(START_RABBITMQ);
  if (kind === 'databases') {
    host.sh(`${START_POSTGRES}\n${START_MARIADB}`);
    addLanguagePackages(host, { wheels: '', npm: 'fresh-1.0.0 stale-1.0.0', gems: 'fresh-1 stale-1' });
  }
  if (kind === 'managers') {
    addDebs(
      host,
      PACKAGES.flatMap((name) => ['1', '2'].map((version) => ({ name, version }))),
    );
    project.write('states/sourced.deb', host.read('/srv/apt/sourced_1_all.deb'));
    const input = readFileSync(new URL('../pip/wheels.py', import.meta.url));
    host.sh('mkdir /srv/wheels && cd /srv/wheels && python3 - fresh-1 stale-1', { input });
  }
  const names = Object.keys(cases).filter((name) => kindOf(name) === kind);
  host.sh(`exec >/dev/null\n${names.map((name) => cases[name].before ?? '').join('\n')}`);
  // Each step's id is its function's name, since several examples use the same id.
  const steps = names.map((name) => {
    if (cases[name].args) return [name, { [name]: cases[name].args }];
    const [[id, body]] = Object.entries(parse(builtinStates.get(name).example));
    return [name, { [name]: Object.assign({ name: id }, ...(body[name] ?? [])) }];
  });
  project.write(`states/${kind}.yaml`, JSON.stringify(Object.fromEntries(steps), null, 1));
}

const removalsOf = (name: string) =>
  owned[name].flatMap((thing, index) => (thing.removal ? [{ id: `${name} ${index}`, ...thing }] : []));

const runs = { dry: {}, first: {}, second: {}, removal: {} };
const changedByDryRun: string[] = [];

beforeAll(async () => {
  vi.stubEnv('HOME', makeFolder());
  const hosts = await Promise.all(KINDS.map((kind) => startHost(kind.replace(/-.*/, ''))));
  const project = makeProject({
    'states/top.yaml': KINDS.map((kind) => `${kind}: [${kind}]\n`).join(''),
    'states/files/script.sh': '#!/bin/sh\ntouch /srv/scripted\n',
  });
  project.writeInventory(Object.fromEntries(KINDS.map((kind, i) => [kind, hosts[i]])));
  KINDS.forEach((kind, i) => prepare(kind, hosts[i], project));

  const opened = await openProject({
    dir: project.dir,
    vars: [`url=${await listenInLab(server)}`],
    functions: [...builtinStates.values()].map(recording),
  });
  async function run(dryRun: boolean, options = {}) {
    const report = await apply(opened, { targets: ['*'], dryRun, ...options });
    expect([report, ...Object.values(report.hosts)].flatMap(({ error }) => error ?? [])).toEqual([]);
    return Object.fromEntries(
      Object.values(report.hosts).flatMap(({ steps }) => steps.map((step) => [step.id, step])),
    );
  }
  const snapshot = () =>
    hosts.flatMap((host, i) =>
      host
        .sh(KINDS[i] === 'databases' ? `${SNAPSHOT}\n${DUMP}` : SNAPSHOT)
        .split('\n')
        .map((line) => `${KINDS[i]}: ${line}`),
    );

  const before = new Set(snapshot());
  runs.dry = await run(true);
  const after = new Set(snapshot());
  changedByDryRun.push(...[...before, ...after].filter((line) => before.has(line) !== after.has(line)));
  runs.first = await run(false);
  runs.second = await run(false);
  for (const kind of KINDS) {
    const steps = Object.keys(cases)
      .filter((name) => kindOf(name) === kind && !cases[name].kernel)
      .flatMap(removalsOf)
      .map(({ id, removal }) => [id, { [removal.function]: removal.args }]);
    if (steps.length === 0) continue;
    project.write(`states/remove-${kind}.yaml`, JSON.stringify(Object.fromEntries(steps.reverse()), null, 1));
    Object.assign(runs.removal, await run(false, { targets: [kind], states: [`remove-${kind}`] }));
  }
}, 480_000);

afterAll(() => {
  server.close();
  vi.unstubAllEnvs();
});

test('every function has a case, unless it runs only on Windows', () => {
  expect([...Object.keys(allCases), ...WINDOWS_ONLY].sort()).toEqual([...builtinStates.keys()].sort());
  for (const name of WINDOWS_ONLY) expect(builtinStates.get(name).platforms).toEqual(['windows']);
});

test('the dry run of all cases changes nothing', () => {
  expect(changedByDryRun).toEqual([]);
});

describe.each(Object.keys(cases))('%s', (name) => {
  test('converges, with the operations and paths that it declares', () => {
    const { effects, judgedByExitStatus } = builtinStates.get(name);
    const { always, args, kernel } = cases[name];
    const expectStatus = (run: string, status: string) =>
      expect(runs[run][name].status, `${run} run: ${runs[run][name].comment}`).toBe(status);
    if (kernel === 'refused') return ['dry', 'first', 'second'].forEach((run) => expectStatus(run, 'failed'));
    if (effects !== 'none') expectStatus('dry', 'changed');
    expect(always !== undefined).toBe(effects === 'none');
    expectStatus('first', always ?? 'changed');
    // A bare command runs every time, unless it waits for a `watch`.
    expectStatus('second', always ?? (judgedByExitStatus && !args?.watch ? 'changed' : 'ok'));

    const own = changes.filter((each) => each.name === name);
    const kinds = own.flatMap(({ change }) =>
      change.operations.flatMap(({ kind }) =>
        kind !== 'run' ? 'files' : change.onlyLooks ? [] : 'commands',
      ),
    );
    expect([...new Set(kinds)].sort().reverse().join('-and-') || 'none').toBe(kernel ? 'files' : effects);

    const unmanaged = own.flatMap(({ change, managed }) =>
      change.operations.filter((operation) => !isCovered(operation, managed)).flatMap(pathsOf),
    );
    expect(unmanaged).toEqual([]);
  });

  test('says what it owns, and its removals remove those things', () => {
    const { effects } = builtinStates.get(name);
    if (effects !== 'none' && !OWNS_NOTHING.test(name)) expect(owned[name]).not.toEqual([]);
    for (const { id, wants, edits, removal } of removalsOf(name)) {
      // pip's removal names the program to run, which a host's record must not do.
      if (removal.function !== 'pip.removed') {
        const { pruning } = builtinStates.get(removal.function);
        expect(pruning, `${removal.function} needs "pruning"`).toBeDefined();
        expect(['name', ...pruning.takes]).toEqual(expect.arrayContaining(Object.keys(removal.args)));
      }
      expect({ present: wants.present, edits }).toEqual({ present: true });
      if (!cases[name].kernel) expect(runs.removal[id].status, runs.removal[id].comment).toBe('changed');
    }
  });
});

/** Whether what an operation leaves on the host is safe from a `clean`. A removed or renamed path leaves nothing. */
function isCovered({ kind, path, to = path }, managed: string[]) {
  if (kind === 'run' || kind === 'remove') return true;
  const isWithin = (inner: string, outer: string) => `${inner}/`.startsWith(`${outer}/`);
  return managed.some((each) => isWithin(to, each) || (kind === 'make-directory' && isWithin(each, to)));
}
