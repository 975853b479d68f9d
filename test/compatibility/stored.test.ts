// What 0.1.0 stored still opens. stored.json is a project after one job of that release (see record.js).
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeProject } from '../support/index.js';

const recorded = readFileSync(new URL('0.1.0/stored.json', import.meta.url), 'utf8');

/** A fresh copy of the project, with its job history, its age key and its four hosts. */
function restore() {
  const project = makeProject();
  const [uid, gid] = [process.getuid!(), process.getgid!()];
  for (const [path, [mode, text]] of Object.entries<string[]>(JSON.parse(recorded))) {
    // The undo log names the owner of each file, which here is whoever runs the test.
    const local = text
      .replaceAll('<root>', project.dir)
      .replace('0 0 kept', `${uid} ${gid} kept`)
      .replace('"uid":0,"gid":0', `"uid":${uid},"gid":${gid}`);
    project.write(path, local);
    chmodSync(project.path(path), mode);
  }
  const report = JSON.parse(project.read('report.json'));
  const tssh = (...args: string[]) => project.tssh([...args, '--json'], { env: { HOME: project.dir } });
  return { ...project, tssh, report, job: report.job, list: (path) => readdirSync(project.path(path)) };
}

test('a job is listed, and shown as it was printed', async () => {
  const { tssh, report, job } = restore();
  expect((await tssh('jobs')).json.jobs).toMatchObject([{ job, state: 'finished', user: 'operator' }]);
  expect((await tssh('jobs', 'show', job)).json).toMatchObject(report);
});

test('a saved report is merged', async () => {
  const { tssh, report } = restore();
  const merged = await tssh('jobs', 'merge', 'report.json');
  expect(merged.json.hosts).toMatchObject(report.hosts);
  expect(merged.code).toBe(1);
});

test('--retry-failed takes the hosts that the job did not bring to their state', async () => {
  const { json } = await restore().tssh('plan', '*', '--retry-failed');
  expect(Object.keys(json.hosts).sort()).toEqual(['held', 'pending', 'stale']);
});

test('rollback restores from the undo log, and runs the reaction that the log names', async () => {
  const { tssh, job, read, path } = restore();
  expect(await tssh('rollback', job, '--host', 'changed')).toMatchObject({ code: 0 });
  expect(read('changed/app.conf')).toBe('old\n');
  expect(existsSync(path('changed/extra.conf'))).toBe(false);
  expect(read('changed/restarts')).toBe('restart\nrestart\n');
});

test('rollback refuses a backup whose size is not the one in the record', async () => {
  const { tssh, job, read, write } = restore();
  write(`changed/state/undo/${job}.d67e2e94/1_a1e6248a`, 'ol');
  const live = read('changed/app.conf');
  expect(await tssh('rollback', job, '--host', 'changed')).toMatchObject({ code: 1 });
  expect(read('changed/app.conf')).toBe(live);
});

test('rollback warns of a failed step whose comment says "outcome unknown"', async () => {
  const { tssh, job, report } = restore();
  expect(report.hosts.stale.steps[0].comment).toContain('outcome unknown');
  const { json } = await tssh('rollback', job, '--host', 'stale');
  expect(json.hosts.stale.notices).toContainEqual(expect.stringMatching(/Cannot undo migrate/));
});

test('a pending reaction is run once, and cleared', async () => {
  const { tssh, read, path, list } = restore();
  rmSync(path('pending/broken'));
  const { json } = await tssh('apply', 'pending');
  expect(json.hosts.pending.steps.map(({ status }) => status)).toEqual(['ok', 'ok', 'changed']);
  expect(read('pending/restarts')).toBe('restart\n');
  expect(list('pending/state/owed')).toEqual([]);
});

test('a hold refuses an apply until it is released', async () => {
  const { tssh, read } = restore();
  const refused = await tssh('apply', 'held');
  expect(refused.code).toBe(3);
  expect(refused.json.hosts.held.error.message).toMatch(/operator@controller.*disk incident/);
  expect(read('held/app.conf')).toBe('old\n');
  await tssh('release', 'held');
  expect(await tssh('apply', 'held')).toMatchObject({ code: 0 });
});

test("a stale session's lock is ignored, its journal is reported, and its files are removed", async () => {
  const { tssh, list } = restore();
  const { code, json } = await tssh('apply', 'stale');
  expect(code).toBe(0);
  expect(json.hosts.stale.notices).toEqual([expect.stringMatching(/migrate \(cmd\.run\).*exit 7/)]);
  expect(list('stale/state/sessions')).toEqual([]);
});

test('an !age value is decrypted with the key file', async () => {
  const { tssh, read } = restore();
  expect(await tssh('apply', 'changed', '--state', 'secret')).toMatchObject({ code: 0 });
  expect(read('changed/password')).toBe('correct horse\n');
});
