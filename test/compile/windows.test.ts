import { expect, test } from 'vitest';
import { readPage } from '../docs/markdown.js';
import { makeProject } from '../support/index.js';

const file = { name: 'C:\\a' };
const key = { name: 'HKLM\\SOFTWARE\\Shop', vname: 'v' };
const LACKED = 'does not work on a windows host';

/** A function, its arguments, and what the refusal says. */
const ON_WINDOWS = [
  ['sysctl.present', { name: 'vm.a', value: 1 }, `sysctl.present ${LACKED}`],
  ['system.reboot', {}, `system.reboot ${LACKED}`],
  ['file.symlink', { name: '/a', target: '/b' }, `file.symlink ${LACKED}`],
  ['file.managed', { ...file, mode: 644 }, `"mode" of file.managed ${LACKED}`],
  ['file.managed', { ...file, user: 'ops' }, `"user" of file.managed ${LACKED}`],
  ['file.directory', { ...file, group: 'ops' }, `"group" of file.directory ${LACKED}`],
  [
    'file.line',
    { ...file, mode: 'delete', match: 'x', file_mode: 600 },
    `"file_mode" of file.line ${LACKED}`,
  ],
  ['file.copy', { ...file, source: 'C:\\b', preserve: true }, `"preserve" of file.copy ${LACKED}`],
  ['file.managed', { ...file, revert_unless_reachable: '9s' }, `"revert_unless_reachable" ${LACKED}`],
  ['cmd.run', { umask: 77 }, `"umask" of cmd.run ${LACKED}`],
  ['cmd.run', { runas: 'ops' }, `"runas" of cmd.run ${LACKED}`],
  ['cmd.run', { shell: '/bin/bash' }, 'must be cmd, powershell or pwsh'],
  ['cmd.run', { cwd: '/srv' }, '"cwd" of cmd.run must begin with a drive'],
  ['service.running', { name: 'w3svc', reload: true }, `"reload" of service.running ${LACKED}`],
  ['file.replace', { name: '/etc/hosts', pattern: 'a', repl: 'b' }, 'must begin with a drive'],
  ['file.absent', { name: 'C:\\app\\ ' }, 'whose last character Windows would drop'],
  ['file.managed', { name: 'C:\\app\\a:stream' }, 'holds ":"'],
  ['file.managed', { name: 'C:\\app\\nul.txt' }, 'is a device'],
];

const ON_LINUX = [
  ['reg.present', key, 'reg.present does not work on a posix host'],
  ['file.managed', file, 'must begin with / on a posix host'],
  ['cmd.run', { success_retcodes: [3010] }, 'from 0 to 255'],
  ['service.running', { name: 'two words' }, 'name of one service'],
];

const ANYWHERE = [
  ['file.absent', { name: 'C:\\' }, 'root directory'],
  ['file.absent', { name: '\\\\server\\share\\' }, 'root directory'],
  ['file.absent', { name: 'C:\\app\\..' }, 'root directory'],
  ['file.managed', { name: '\\notes.txt' }, 'absolute path'],
  ['file.managed', { name: 'C:notes.txt' }, 'absolute path'],
  ['reg.absent', { name: 'HKLM' }, 'a hive and a key'],
  ['reg.absent', { name: 'HKXX\\SOFTWARE' }, 'a hive and a key'],
  ['reg.present', { ...key, vtype: 'REG_DWORD', vdata: 2 ** 32 }, 'from 0 to 4294967295'],
  ['reg.present', { ...key, vdata: ['a', 'b'] }, 'holds no list'],
  ['reg.present', { ...key, vtype: 'REG_MULTI_SZ', vdata: ['a', ''] }, 'empty text'],
];

function compileFor(kernel: string, cases) {
  const project = makeProject({
    'inventory/hosts.yaml': 'hosts: { one: { host: 127.0.0.1 } }',
    'facts.json': JSON.stringify({ kernel }),
    'states/top.yaml': "'*': [main]",
    'states/main.yaml': cases
      .map(([name, args], index) => `s${index}: { ${name}: ${JSON.stringify(args)} }`)
      .join('\n'),
  });
  return project.tssh(['compile', 'one', '--facts', 'facts.json']);
}

test.each([
  ['Windows', ON_WINDOWS],
  ['Linux', ON_LINUX],
  ['Windows', ANYWHERE],
])('on %s, each mistake is refused at its line', async (kernel, cases) => {
  const { code, stderr } = await compileFor(kernel, cases);
  const said = (index) =>
    stderr
      .split('\n')
      .filter((line) => line.includes(`main.yaml:${index + 1}:`))
      .join('\n');
  expect(cases.map((_, index) => said(index))).toEqual(
    cases.map(([, , text]) => expect.stringContaining(text)),
  );
  expect(code).toBe(2);
});

test('an argument that asks for nothing is no mistake, nor is any spelling of a path', async () => {
  const cases = [
    ['service.running', { name: 'Apple Mobile Device', reload: false }],
    ['file.managed', { name: 'c:/a [1]/$é' }],
    ['file.absent', { name: '\\\\server\\share\\old' }],
    ['cmd.run', { shell: 'PowerShell.exe', success_retcodes: 3010 }],
  ];
  const { code, stderr } = await compileFor('Windows', cases);
  expect([code, stderr]).toEqual([0, '']);
});

test('doc gives the platforms of a function and of its arguments', async () => {
  const { stdout } = await makeProject().tssh(['doc', 'file.managed']);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/Platforms: posix, windows.* umask\. Not on Windows\./);
});

test("the manual's example compiles, and a host that is known to be Windows is judged without facts", async () => {
  const project = makeProject({
    'inventory/hosts.yaml': 'hosts: { one: { host: 127.0.0.1, platform: windows } }',
    'facts.json': '{ "kernel": "Windows" }',
    'states/top.yaml': "'*': [main]",
    'states/main.yaml': /```yaml\n([^]*?)```/.exec(readPage('reference/windows.md'))![1],
  });
  const { json } = await project.tssh(['compile', 'one', '--facts', 'facts.json', '--json']);
  expect(json.hosts.one).toMatchObject({
    error: null,
    steps: [{ name: 'C:\\Program Files\\Shop\\shop.ini' }, {}, {}],
  });

  project.write('states/main.yaml', 'C:\\a:\n  file.managed:\n    - mode: 644\n');
  expect((await project.tssh(['validate'])).stderr).toMatch(/main\.yaml:3: the argument "mode" .* windows/);
});
