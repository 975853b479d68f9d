import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { entryIdOf, lineOf } from '../../src/engine/prune/record-format.js';
import { forget } from '../../src/index.js';
import { file, sceneOf } from './scene.js';

const entriesIn = (path: string) => JSON.parse(readFileSync(path, 'utf8').replace(/^\w+ /, '')).things;

test('a record that is damaged, newer or lost is reported, and nothing is removed', async () => {
  const { run, prune, open, files, recordPath } = sceneOf();
  await run(file('a'));
  const path = recordPath();
  const whole = readFileSync(path, 'utf8');
  for (const [text, note] of [
    ['', 'is damaged'],
    [whole.slice(0, -20), 'is damaged'],
    [whole.replace('"main"', '"mail"'), 'is damaged'],
    [whole.replace('"format":1', '"format":2'), 'newer format 2'],
  ]) {
    writeFileSync(path, text);
    expect(await prune('')).toMatchObject({ status: 'ok', notes: expect.stringContaining(note) });
    expect(readFileSync(path, 'utf8')).toBe(text);
  }
  expect((await forget(await open(), { targets: ['*'] })).hosts.web1.error?.message).toContain(
    'Upgrade tssh',
  );

  writeFileSync(path, 'damaged');
  await run(file('b'));
  expect((await forget(await open(), { targets: ['*'] })).hosts.web1.comment).toContain('began a new record');
  expect(await prune('')).toMatchObject({ notes: '', changed: ['prune b'] });

  rmSync(path);
  expect((await prune('')).notes).toContain('the record was lost');
  expect((await run(file('a'))).notes).toContain('the record was lost');
  expect(await prune('')).toMatchObject({ left: { a: 'tssh found it there' } });
  expect(files()).toEqual(['a']);
});

test("another project's damaged record stops the prune", async () => {
  const { host, run, prune, files } = sceneOf();
  await run(file('a'));
  host.sh('echo x > state/projects/blog.0123456789ab');
  expect((await prune('')).notes).toContain('the project blog may have the same things');
  expect(files()).toEqual(['a']);
});

test('a record can name only a known removal of the thing itself', async () => {
  const { host, run, prune, files, recordPath } = sceneOf();
  host.sh('touch other');
  await run(file('a'));
  const [entry] = entriesIn(recordPath());
  const removals = [
    { function: 'cmd.run', args: { name: `touch ${host.dir}/ran` } },
    { function: 'no.such', args: { name: entry.key } },
    { function: 'file.managed', args: { name: entry.key } },
    { function: 'file.absent', args: { name: `${host.dir}/other` } },
    { function: 'file.absent', args: { name: entry.key, onlyif: `touch ${host.dir}/ran` } },
  ];
  for (const removal of removals) {
    writeFileSync(recordPath(), lineOf([{ ...entry, removal }]));
    expect((await prune('')).left).toEqual({ a: 'the record names no removal that tssh may run' });
  }
  expect(files()).toEqual(['a', 'other']);
});

test('a record of format 1 opens, with a log whose last line was cut short', async () => {
  const { host, run, prune, recordPath } = sceneOf();
  await run(file('a'));
  // The fingerprint of a directory, and the record's file name, as format 1 has them.
  const key = `${host.dir}/old`;
  const removal = { function: 'file.absent', args: { name: key } };
  const fingerprints = ['ae80a5a60430607bb29589c4'];
  const entry = {
    id: entryIdOf({ kind: 'path', key }),
    kind: 'path',
    key,
    function: 'file.directory',
    sls: 'gone',
    created: true,
    removal,
    fingerprints,
  };
  expect(entryIdOf({ kind: 'user', key: 'app' })).toBe('9ba128a63780bd864e527539');
  expect(recordPath()).toMatch(/\/projects\/shop\.9499c3db4e70$/);
  host.sh('mkdir old');
  writeFileSync(`${recordPath()}.log`, `\n${lineOf([entry])}\n\n${lineOf([entry]).slice(0, 50)}`);
  expect(await prune()).toMatchObject({ notes: '', changed: ['prune old'] });
  expect(host.sh('ls state/projects')).not.toContain('.log');
});

test('a run that is killed forgets nothing that it created', async () => {
  const { project, host, write, prune, files } = sceneOf();
  write(
    `${file('a')}${file('b')}${file('c')}wait: { cmd.run: { name: 'until [ -e DIR/go ]; do sleep 0.05; done' } }`,
  );
  const child = project.spawn(['apply', 'web1']);
  await expect.poll(files, { timeout: 20_000 }).toContain('c');
  child.kill('SIGKILL');
  await child.done;
  host.sh('touch go');
  await prune('', { lockWaitMs: 20_000 });
  expect(files()).toEqual(['go']);
});

test('no secret reaches the record, and a thing that has one in its name is only listed', async () => {
  const { project, host, write, files } = sceneOf();
  project.write('inventory/vars.yaml', 'defaults: { vars: { token: !env TOKEN } }\n');
  const tssh = (...args: string[]) =>
    project.tssh([...args, 'web1', '--json'], { env: { TOKEN: 'hunter2-token' } });
  write(
    "named: { file.managed: { name: 'DIR/{{vars.token}}' } }\nDIR/holds: { file.managed: { contents: '{{vars.token}}' } }",
  );
  await tssh('apply', '--show-secrets');
  expect(host.sh('cat state/projects/*')).not.toContain('hunter2');
  expect((await tssh('plan')).json.hosts.web1.orphans).toEqual([]);
  write('');
  const { json, stdout } = await tssh('apply', '--prune');
  expect(json.hosts.web1.orphans).toMatchObject([{ created: true, kept: 'it can only be removed by hand' }]);
  expect(stdout).not.toContain('hunter2');
  expect(files()).toEqual(['hunter2-token']);
});
