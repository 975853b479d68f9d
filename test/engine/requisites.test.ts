import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeLocalHost } from '../support/index.js';
import { sceneOn } from './scene.js';

const host = makeLocalHost();
const { dir } = host;
const { apply } = sceneOn(host);

test('a failure stops only what depends on it, and still counts after onfail', async () => {
  const { code, statuses, steps } = await apply(`
broken: { cmd.run: { name: 'echo why >&2; exit 7' } }
needs: { cmd.run: { name: 'true', require: [broken] } }
needs-that: { cmd.run: { name: 'true', watch: [needs] } }
on-change: { cmd.run: { name: 'true', onchanges: [broken] } }
apart: { cmd.run: { name: 'true' } }
rescue: { cmd.run: { name: 'true', onfail: [broken] } }
no-rescue: { cmd.run: { name: 'false', onfail: [apart] } }
`);
  expect(statuses).toEqual({
    broken: 'failed',
    needs: 'skipped',
    'needs-that': 'skipped',
    'on-change': 'skipped',
    apart: 'changed',
    rescue: 'changed',
    'no-rescue': 'ok',
  });
  expect(steps.broken.comment).toBe('exit 7\nwhy');
  expect(code).toBe(1);
});

test('onchanges and listen follow a change, and listen reacts once, at the end', async () => {
  const states = `
listener: { cmd.run: { name: 'echo listener >> ${dir}/log', listen: [one, two] } }
held: { cmd.run: { name: 'echo held >> ${dir}/log', listen: [one], onlyif: 'false' } }
one: { file.managed: { name: ${dir}/one } }
two: { file.managed: { name: ${dir}/two } }
follower: { cmd.run: { name: 'echo follower >> ${dir}/log', onchanges: [one, two] } }
`;
  expect((await apply(states)).statuses).toMatchObject({ held: 'ok', listener_listener: 'changed' });
  expect(host.sh('cat log; rm log')).toBe('listener\nfollower\nlistener\n');
  expect((await apply(states)).statuses.follower).toBe('ok');
  expect(host.sh('cat log')).toBe('listener\n');
});

test('guards run at their step, in order, with the directory and variables of the command', async () => {
  const { statuses } = await apply(`
all-onlyif: { cmd.run: { name: 'true', onlyif: ['true', 'true'] } }
some-onlyif: { cmd.run: { name: 'false', onlyif: ['true', 'false'] } }
all-unless: { cmd.run: { name: 'false', unless: ['true', 'true'] } }
some-unless: { cmd.run: { name: 'true', unless: ['true', 'false'] } }
both: { cmd.run: { name: 'false', onlyif: 'true', unless: 'true' } }
all-creates: { cmd.run: { name: 'false', creates: [/etc, /etc/passwd] } }
some-creates: { cmd.run: { name: 'touch ${dir}/made', creates: [/etc, ${dir}/made] } }
sees-it: { cmd.run: { name: 'false', creates: made, cwd: ${dir} } }
in-context: { cmd.run: { name: 'false', cwd: ${dir}, env: { F: made }, unless: 'test -f "$F"' } }
bad-syntax: { cmd.run: { name: 'false', onlyif: 'if then (' } }
eats-stdin: { cmd.run: { name: 'false', unless: 'cat' } }
no-directory: { cmd.run: { name: 'true', cwd: ${dir}/nowhere, onlyif: 'true' } }
`);
  const ran = Object.entries(statuses).filter(([, status]) => status !== 'ok');
  expect(Object.fromEntries(ran)).toEqual({
    'all-onlyif': 'changed',
    'some-unless': 'changed',
    'some-creates': 'changed',
    'no-directory': 'failed',
  });
});

test('retry tries again, and failhard stops the host', async () => {
  const { statuses, steps } = await apply(`
third-time:
  cmd.run: { name: 'echo >> ${dir}/tries; test $(wc -l < ${dir}/tries) = 3', retry: { attempts: 5, interval: 0 } }
never: { cmd.run: { name: 'echo >> ${dir}/never; false', retry: { attempts: 2, interval: 0 }, failhard: true } }
after: { cmd.run: { name: 'true' } }
`);
  expect(statuses).toEqual({ 'third-time': 'changed', never: 'failed', after: 'skipped' });
  expect(steps['third-time'].comment).toContain('try 3 of 5');
  expect(host.sh('cat tries never')).toBe('\n'.repeat(5));
});

test('a dry run sees planned files, is unsure only after a planned command, and writes nothing', async () => {
  host.sh(`rm -rf ${host.stateDir}`);
  const before = readdirSync(dir);
  const { statuses, steps } = await apply(
    `
folder: { file.directory: { name: ${dir}/new } }
link: { file.symlink: { name: ${dir}/link, target: new } }
file: { file.managed: { name: ${dir}/link/file, contents: x } }
again: { file.managed: { name: ${dir}/new/file, contents: x } }
guarded: { cmd.run: { name: 'false', creates: ${dir}/new/file } }
orphan: { file.managed: { name: ${dir}/none/file } }
command: { cmd.run: { name: 'mkdir ${dir}/later' } }
hopeful: { file.managed: { name: ${dir}/later/file } }
`,
    '--dry-run',
  );
  expect(statuses).toMatchObject({
    file: 'changed',
    again: 'ok',
    guarded: 'ok',
    orphan: 'failed',
    hopeful: 'changed',
  });
  expect(Object.keys(steps).filter((id) => steps[id].uncertain)).toEqual(['hopeful']);
  expect(readdirSync(dir)).toEqual(before);
});
