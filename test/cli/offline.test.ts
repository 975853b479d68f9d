import { expect, test } from 'vitest';
import { cliPath, makeProject, runProcess } from '../support/index.js';

const project = makeProject({
  'inventory/hosts.yaml': `
defaults: { host: 127.0.0.1, port: 1 }
groups:
  web: { hosts: ['web*'], vars: { site: { title: "a\\e[2J" } } }
hosts:
  web[1:3]:
  db1: { user: deploy }
`,
  'states/top.yaml': "'*': [base]\n",
  'states/base.yaml': '/etc/motd:\n  file.managed: { contents: "one\\ntwo\\n", mode: 644 }\n',
  'wrong/top.yaml': "'*': [typo]\n",
  'wrong/typo.yaml': '/etc/motd:\n  file.managed:\n    mdoe: 644\n',
  'facts.json': '{}',
  'large.yaml': 'defaults: { host: 127.0.0.1, port: 1 }\nhosts:\n  web[0001:2000]:\n',
});

test('hosts lists every host without a target, and says where each value came from', async () => {
  expect(Object.keys((await project.tssh(['hosts', '--json'])).json.hosts)).toEqual([
    'web1',
    'web2',
    'web3',
    'db1',
  ]);
  const { stdout } = await project.tssh(['hosts', 'web1', '--var', 'size=2']);
  expect(stdout).toMatch(/^web1 +@web$/m);
  expect(stdout).toMatch(/port +1 +defaults, inventory\/hosts.yaml:2$/m);
  expect(stdout).toMatch(/vars.site.title +a\\x1b\[2J +@web, inventory\/hosts.yaml:4$/m);
  expect(stdout).toMatch(/vars.size +2 +--var$/m);
});

test('a target that is also a file here works, with a note about the shell', async () => {
  project.write('db1', '');
  const { code, stderr } = await project.tssh(['hosts', 'db1']);
  expect([code, stderr]).toEqual([0, expect.stringContaining('the shell may have expanded')]);
});

test('compile with --facts lists equal hosts once', async () => {
  const { code, stdout } = await project.tssh(['compile', 'web*', '--facts', 'facts.json']);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^✓ web\[1:3\].*1 step\n +1\. file.managed \/etc\/motd.*\n +contents:\n +│ one\n +│ two\n/,
  );
});

test('validate passes a good tree, from another folder too', async () => {
  const result = await project.tssh(['-C', project.dir, 'validate'], {
    cwd: project.home,
  });
  expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining('No mistakes found · 4 hosts') });
});

test.each(['validate', 'apply web1', 'plan web1', 'compile web1 --facts facts.json'])(
  '%s exits 2 on a mistake in the tree, and names its line once',
  async (command) => {
    const args = [...command.split(' '), '--states', 'wrong'];
    const [text, json] = await Promise.all([project.tssh(args), project.tssh([...args, '--json'])]);
    expect([text.code, json.code]).toEqual([2, 2]);
    expect(text.stderr).toMatch(/^error: wrong\/typo.yaml:3: .*"mode".*\n +3 \| +mdoe: 644\n$/);
    expect(text.stdout).not.toContain('typo.yaml:3');
    expect(json.json.error.message).toContain('wrong/typo.yaml:3');
  },
);

const shell = (script: string) =>
  runProcess('sh', ['-c', script, process.execPath, cliPath], { cwd: project.dir, env: project.env });

test('a large document arrives whole at a slow reader', async () => {
  const result = await shell(
    '"$0" "$1" hosts --json --inventory large.yaml | { dd bs=1 count=1 2>/dev/null; sleep 1; cat; }',
  );
  expect(Object.keys(result.json.hosts)).toHaveLength(2000);
});

test.runIf(process.platform === 'linux')('output lost to a full disk fails the command', async () => {
  const { code, stderr } = await shell('"$0" "$1" hosts >/dev/full');
  expect(code).toBe(1);
  expect(stderr).toMatch(/^error: The output could not be written: ENOSPC.*\n$/);
});

test('output of which only the start fits in its file fails the command', async () => {
  const { code, stderr } = await shell(
    'trap "" XFSZ; ulimit -f 1; "$0" "$1" hosts --inventory large.yaml >list',
  );
  expect(stderr).toMatch(/^error: The output could not be written: EFBIG/);
  expect(code).toBe(1);
});
