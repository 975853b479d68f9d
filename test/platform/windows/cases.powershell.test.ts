import { beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { startHost } from '../../lab/index.js';
import { makeProject } from '../../support/index.js';
import { isReal, startWindows } from './host.js';

const NATIVE = String.raw`
{{#if (eq facts.kernel "Windows")}}
{{vars.dir}}\notes.txt:
  file.replace: { pattern: draft, repl: final }
C:\scratch\env.bat:
  file.blockreplace:
    - marker_start: rem BEGIN
    - marker_end: rem END
    - content: |
        set ID=corp\{{vars.schema}}
        set "PASSWORD={{vars.password}}"
{{/if}}
names:
  file.blockreplace:
    {{#if (eq facts.os_family "Windows")}}
    - name: C:\Windows\system32\drivers\etc\hosts
    {{else}}
    - name: /etc/hosts
    {{/if}}
    - marker_start: '# BEGIN names'
    - marker_end: '# END names'
    - content: 192.0.2.7 db
    - append_if_not_found: true
    - backup: .bak
`;

const SALT = String.raw`
{% if grains['kernel'] in ['Windows'] %}
{% set dir = 'C:\scratch' %}
{% set hosts = 'C:\Windows\system32\drivers\etc\hosts' %}
notes:
  file.replace:
    - name: {{ dir }}\notes.txt
    - pattern: draft
    - repl: final
batch:
  file.blockreplace:
    - name: {{ dir }}\env.bat
    - marker_start: rem BEGIN
    - marker_end: rem END
    - content: |
        set ID=corp\{{ pillar["SCHEMA"] }}
        set "PASSWORD={{ pillar['password'] }}"
{% else %}
{% set hosts = '/etc/hosts' %}
{% endif %}
names:
  file.blockreplace:
    - name: {{ hosts }}
    - marker_start: '# BEGIN names'
    - marker_end: '# END names'
    - content: 192.0.2.7 db
    - append_if_not_found: True
    - backup: .bak
`;

const HOSTS = 'C:\\Windows\\system32\\drivers\\etc\\hosts';
const SECRET = 'p$ss%w0rd-é';
const BLOCK = '# BEGIN names\n192.0.2.7 db\n# END names\n';
const crlf = (text: string) => text.replaceAll('\n', '\r\n');

let windows, linux;
beforeAll(async () => {
  // A real host is reached from outside the lab, where there is no Linux host.
  [windows, linux] = await Promise.all([startWindows(), isReal ? undefined : startHost('debian')]);
});

function fleet(files, settings) {
  const hosts = { windows: settings, ...(linux && { linux: linux.settings() }) };
  const vars = 'defaults:\n  vars: { dir: C:\\scratch, schema: name, password: !env PASSWORD }\n';
  const project = makeProject({ ...files, 'inventory/hosts.yaml': vars + stringify({ hosts }) });
  return (...args: string[]) => project.tssh([...args, '*', '--json'], { env: { PASSWORD: SECRET } });
}

test.each([
  ['tssh', { 'states/main.yaml': NATIVE }],
  [
    'Salt',
    { 'states/main.sls': SALT, 'pillar/top.sls': "base: { '*': [p] }", 'pillar/p.sls': 'SCHEMA: name' },
  ],
])('one tree in the spelling of %s edits Windows and Linux, once', async (_, files) => {
  windows.write('C:\\scratch\\notes.txt', crlf('a draft\nof notes\n'));
  windows.write('C:\\scratch\\env.bat', crlf('@echo off\nrem BEGIN\nset ID=old\nrem END\nrun.exe\n'));
  windows.write(HOSTS, crlf('127.0.0.1 localhost\n'));
  linux?.write('/etc/hosts', '127.0.0.1 localhost\n');
  const tssh = fleet(
    { ...files, 'states/top.yaml': "'*': [main]" },
    { ...windows.settings(), platform: 'windows' },
  );
  const statuses = ({ json }) =>
    json.error ??
    Object.values(json.hosts).flatMap((host) => host.error ?? host.steps.map(({ status }) => status));
  const all = (status: string) => Array(linux ? 4 : 3).fill(status);

  const first = await tssh('apply', '--diff');
  expect(statuses(first)).toEqual(all('changed'));
  expect(first.stdout + first.stderr).not.toContain('w0rd');
  expect(windows.text('C:\\scratch\\notes.txt')).toBe(crlf('a final\nof notes\n'));
  expect(windows.text('C:\\scratch\\env.bat')).toBe(
    crlf(`@echo off\nrem BEGIN\nset ID=corp\\name\nset "PASSWORD=${SECRET}"\nrem END\nrun.exe\n`),
  );
  expect(windows.text(HOSTS)).toBe(crlf(`127.0.0.1 localhost\n${BLOCK}`));
  expect(windows.text(`${HOSTS}.bak`)).toBe(crlf('127.0.0.1 localhost\n'));
  if (linux)
    expect(linux.sh('cat /etc/hosts /etc/hosts.bak')).toBe(
      `127.0.0.1 localhost\n${BLOCK}127.0.0.1 localhost\n`,
    );
  expect(statuses(await tssh('apply'))).toEqual(all('ok'));
});

test('Windows is detected behind PowerShell as the login shell, and reports every fact', async () => {
  const { json } = await fleet({}, windows.settings('psadmin'))('facts');
  const { facts } = json.hosts.windows;
  expect(json.hosts.windows).toMatchObject({
    error: null,
    facts: { os: 'Windows', os_family: 'Windows', kernel: 'Windows' },
  });
  expect(facts.ipv4).toContain('127.0.0.1');
  expect(Math.min(facts.num_cpus, facts.mem_total)).toBeGreaterThan(0);
  expect(facts.home).toMatch(/^C:\\users\\\w/i);
  if (linux) expect(Object.keys(facts).sort()).toEqual(Object.keys(json.hosts.linux.facts).sort());
});

test('doctor tries files and a detached command on Windows', async () => {
  const { json } = await fleet({}, { ...windows.settings(), platform: 'windows' })('doctor');
  const { checks } = json.hosts.windows;
  expect(checks.filter(({ status }) => status === 'failed')).toEqual([]);
  expect(checks.filter(({ status }) => status === 'ok').map(({ check }) => check)).toEqual(
    expect.arrayContaining(['shell', 'files', 'reconnect', 'clean-up']),
  );
});
