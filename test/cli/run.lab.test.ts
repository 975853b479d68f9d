import { expect, test } from 'vitest';
import { aliasOf, statusesOf } from '../engine/aliases.js';
import { startHost } from '../lab/index.js';
import { makeProject } from '../support/index.js';
import { ACTS_ON_TERMINAL } from '../views/events.js';

const [debian, busybox] = await Promise.all([startHost('debian'), startHost('busybox')]);
const hosts = {
  web1: aliasOf(debian, 'web1'),
  web2: { ...debian.settings('deploy'), sudo: true },
  tiny: busybox.settings(),
  down: { ...debian.settings(), port: 1 },
};
const project = makeProject({
  'inventory/hosts.json': JSON.stringify({ hosts }),
  'inventory/vars.yaml': 'defaults: { vars: { token: !env TOKEN } }',
});
const env = { TOKEN: 'opensesame' };
const run = (line: string, ...words: string[]) =>
  project.tssh(['run', ...line.split(' '), '--', ...words], { env });

test('equal outputs are grouped, and the words are one command for the shell', async () => {
  const { code, stdout } = await run(
    'web*,tiny',
    'id',
    '-un;',
    'test -e /etc/debian_version ||',
    'echo',
    '--json',
  );
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^✓ web1, web2 {2}ok\n {2}│ root\n\n✓ tiny {2}ok\n {2}│ root\n {2}│ --json\n\n3 hosts: 3 ok/,
  );
});

test.each([
  ['web1', 'true', 0, 'ok'],
  ['web1,down', 'true', 3, 'ok unreachable'],
  ['web1,down', 'exit 3', 1, 'failed unreachable'],
  ['web1', 'kill -9 $$', 1, 'failed'],
  ['web1', 'if', 1, 'failed'],
  ['web1', 'cat; sleep 600 & true', 0, 'ok'],
  ['web* --batch 1', 'false', 1, 'failed skipped'],
  ['web1 --shell /bin/bash', '[[ a ]]', 0, 'ok'],
])('run %s -- %s exits %i', async (line, command, exitCode, statuses) => {
  const { code, json } = await run(`${line} --json`, command);
  expect([code, statusesOf(json)]).toEqual([exitCode, statuses]);
});

test.each(['web1', 'web1 --stream', 'web1 --json'])(
  'run %s lets no escape code or secret through',
  async (line) => {
    const noise = String.raw`printf 'a\033[2J\033]0;x\007\302\233\rb \377 open%s\n' sesame`;
    const { stdout, stderr } = await run(line, `${noise}; ${noise} >&2; exit 7`);
    expect(stdout).toMatch(/a\\(x1b|u001b)\[2J.* \*{8}/);
    expect(stdout).toContain('exit 7');
    expect(stdout + stderr).not.toMatch(ACTS_ON_TERMINAL);
    expect(stdout + stderr).not.toContain('opensesame');
  },
);

test('--stream shows lines while the command runs, each on its stream', async () => {
  const command = 'echo early; echo oops >&2; until [ -e /tmp/go ]; do sleep 0.1; done; printf late';
  const child = project.spawn(['run', 'web1', '--stream', '--', command], { env });
  await child.waitFor(/web1 │ early/);
  debian.sh('touch /tmp/go');
  expect(await child.done).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^web1 │ early\nweb1 │ late\n1 host: 1 ok/),
    stderr: 'web1 │ oops\n',
  });
});

test('200 MB of output fit a small heap and are said to be cut, and --stream cuts nothing', async () => {
  const small = { env: { ...env, NODE_OPTIONS: '--max-old-space-size=64' } };
  const flood = await project.tssh(
    ['run', 'web1', '--', 'head -c 200M /dev/zero | tr "\\0" x; echo end'],
    small,
  );
  expect([flood.code, flood.stdout.length < 70_000]).toEqual([0, true]);
  expect(flood.stdout).toMatch(/\[cut: only the last 64 KB[^]*xend\n/);

  const { stdout } = await project.tssh(['run', 'web1', '--stream', '--', 'seq 100000'], small);
  const numbers = stdout.match(/\d+$/gm) ?? [];
  expect([numbers.length, numbers.findIndex((number, i) => Number(number) !== i + 1)]).toEqual([100_000, -1]);
});

test.each(['run web1 uptime', 'run web1 --', 'run -- uptime', 'run web1 --stream --json -- true'])(
  'tssh %s is bad usage',
  async (line) => expect((await project.tssh(line.split(' '))).code).toBe(2),
);
