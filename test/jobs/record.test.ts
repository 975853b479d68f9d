import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jobIds } from '../../src/jobs/folder.js';
import { findJob, history, latestJob } from '../../src/jobs/history.js';
import { recordJob } from '../../src/jobs/recorder.js';
import { isPruningDue, prune } from '../../src/jobs/prune.js';
import { makeFolder } from '../support/index.js';

const ID = '20261225-103000-4f2a';
const FORMAT_1 = readFileSync(new URL(`format-1/${ID}.jsonl`, import.meta.url), 'utf8');
const pathOf = (id: string) => `.tssh/jobs/${id}.jsonl`;
const rootWith = (text: string) => makeFolder({ [pathOf(ID)]: text });

const step = (status: string) => ({
  type: 'step-finished',
  host: 'web1',
  index: 0,
  step: { id: 'a', function: 'cmd.run', name: 'a', sls: 's', status, comment: '', changes: {}, ms: 1 },
});

function record(root: string, job: string, status = 'ok', { during = () => {}, onWarning = undefined } = {}) {
  return recordJob(root, { kind: 'apply', targets: ['*'], onWarning }, async (emit) => {
    emit({ type: 'run-started', job, dryRun: false, hosts: ['web1'] });
    emit({ type: 'host-started', host: 'web1' });
    emit(step(status));
    during();
    emit({ type: 'host-finished', host: 'web1', outcome: { status, error: null, ms: 1, roundTrips: 1 } });
    emit({ type: 'run-finished', ms: 2, error: null });
    return 'done';
  });
}

test('a record of format 1 opens, by its id or either end of it', () => {
  const root = rootWith(FORMAT_1);
  for (const id of [ID, '20261225-10', '4f2a']) expect(findJob(root, id).header.job).toBe(ID);
  const { header, report } = findJob(root, ID);
  expect(header).toMatchObject({ state: 'finished', user: 'deploy', choice: { vars: ['port=80'] } });
  expect(header.git?.commit).toMatch(/^01234/);
  expect([...history(root)]).toEqual([header]);
  expect(report).toMatchObject({
    job: ID,
    ms: 420,
    error: null,
    hosts: {
      web1: { status: 'changed', notices: ['A restart was owed.'], steps: [{ id: 'nginx', ms: 380 }] },
      web2: { status: 'unreachable', error: { code: 'connect-timeout' } },
    },
  });
});

test('a record that is cut at any byte after its header is readable', () => {
  const root = rootWith('');
  const finished = FORMAT_1.indexOf('{"type":"end"');
  for (let length = FORMAT_1.indexOf('\n') + 1; length <= FORMAT_1.length; length += 7) {
    writeFileSync(join(root, pathOf(ID)), FORMAT_1.slice(0, length));
    expect(latestJob(root)?.header.state).toBe(length < finished ? 'unfinished' : 'finished');
  }
});

test.each([
  ['newer', FORMAT_1.replace('"format":1', '"format":2'), /has format 2.*Upgrade tssh/],
  ['empty', '', /damaged at line 1/],
  ['torn in the middle', FORMAT_1.replace('"index":0', '\0\0'), /damaged at line 8/],
  ['of the wrong shape', FORMAT_1.replace('"comment"', '"remark"'), /damaged at line 8/],
])('a record that is %s is named, and never passed over', (_, text, message) => {
  expect(() => findJob(rootWith(text), ID)).toThrow(message);
  expect(() => latestJob(rootWith(text))).toThrow(message);
});

test('a change is on disk at once, and steps that were right wait for company', async () => {
  const root = makeFolder();
  const seen = [];
  const during = () => seen.push(latestJob(root));
  await record(root, '20270101-000000-ffff', 'ok', { during });
  await new Promise((done) => setTimeout(done, 5));
  await record(root, '20270101-000000-0000', 'changed', { during });
  expect(seen.map(({ header, report }) => [header.state, report.hosts.web1.steps.length])).toEqual([
    ['running', 0],
    ['running', 1],
  ]);
});

test('records are private, name the commit, and leave the checkout clean', async () => {
  const root = makeFolder({ 'states/top.yaml': '' });
  const env = { PATH: process.env.PATH, HOME: root };
  const git = (...args: string[]) => execFileSync('git', args, { cwd: root, env, stdio: 'pipe' }).toString();
  git('init');
  git('add', '.');
  git('-c', 'user.name=test', '-c', 'user.email=test@example.org', 'commit', '-m', 'Start');
  await record(root, ID);
  expect(latestJob(root)?.header.git).toEqual({ commit: git('rev-parse', 'HEAD').trim(), dirty: false });
  expect(['.tssh', pathOf(ID)].map((path) => statSync(join(root, path)).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);

  writeFileSync(join(root, 'states/new.yaml'), '');
  await record(root, '20270101-000000-0000');
  expect(latestJob(root)?.header.git?.dirty).toBe(true);
});

test('a history that cannot be written gives one warning, and the run goes on', async () => {
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  expect(await record(makeFolder({ '.tssh': 'a file' }), ID, 'changed', { onWarning })).toBe('done');
  expect(warnings).toEqual([expect.stringMatching(/is not recorded.*ENOTDIR/)]);
});

const idOf = (n: number) => `20260101-${String(n).padStart(6, '0')}-0000`;
const quiet = FORMAT_1.replace(/"(changed|unreachable)"/g, '"ok"');

test('pruning keeps 100 jobs, then eventful ones up to 1,000, and all that it cannot read', async () => {
  const texts = Array.from({ length: 1010 }, () => FORMAT_1);
  texts[0] = FORMAT_1.replace('"format":1', '"format":2');
  texts[1] = FORMAT_1.replace('"index":0', '\0');
  texts.fill(quiet, 908, 913);
  const root = makeFolder(Object.fromEntries(texts.map((text, n) => [pathOf(idOf(n)), text])));
  await record(root, ID);
  const left = new Set(readdirSync(join(root, '.tssh/jobs')));
  const gone = [...texts.keys()].filter((n) => !left.has(`${idOf(n)}.jsonl`));
  expect(gone).toEqual([2, 3, 4, 5, 6, 7, 908, 909, 910]);
});

test('pruning waits until ten jobs have gathered, unless the new record is large', async () => {
  const root = makeFolder(
    Object.fromEntries(Array.from({ length: 109 }, (_, n) => [pathOf(idOf(n)), quiet])),
  );
  await record(root, ID);
  expect(jobIds(root)).toHaveLength(110);
  await record(root, '20261225-103001-0000');
  expect(jobIds(root)).toHaveLength(100);
  const large = makeFolder({ record: 'x'.repeat(100_000) });
  expect(isPruningDue(root, join(large, 'record'))).toBe(true);
});

test('a history that is too large loses uneventful jobs first, and never its newest 10', () => {
  const texts = Array.from({ length: 14 }, (_, n) => (n === 2 ? quiet : FORMAT_1));
  const root = makeFolder(Object.fromEntries(texts.map((text, n) => [pathOf(idOf(n)), text])));
  const oldest = () => jobIds(root).slice(9);
  prune(root, 12 * FORMAT_1.length);
  expect(oldest()).toEqual([4, 3, 1].map(idOf));
  prune(root, 0);
  expect(oldest()).toEqual([idOf(4)]);
});
