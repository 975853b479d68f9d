import { buffer } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import { beforeAll, expect, test } from 'vitest';
import { file, run } from '../../survival/stage.js';
import { startWindows } from './host.js';
import { otherThan, windowsStage } from './scene.js';

const at = (name: string) => `C:\\scratch\\${name}`;
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');

let host, stage;
beforeAll(async () => {
  host = await startWindows();
  stage = windowsStage(host);
});

/** A file's name, what it holds before, the step, and what it holds afterwards. */
const EDITS = [
  ['new [1] $é.txt', null, file('a\nb'), 'a\r\nb\r\n'],
  ['lf.txt', null, file('a\nb', { newline: 'lf' }), 'a\nb\n'],
  ['made\\deep\\rendered.txt', null, { 'file.managed': { source: 'os.hbs', makedirs: true } }, 'Windows\r\n'],
  ['plain.txt', null, { 'file.managed': { source: 'site/in/page.txt' } }, 'as\nit is\n'],
  ['data.json', null, { 'file.serialize': { dataset: [1] } }, '[\r\n  1\r\n]\r\n'],
  ['app.ini', null, { 'ini.options_present': { sections: { main: { k: 'v' } } } }, '[main]\r\nk = v\r\n'],
  [
    'old.ini',
    '[a]\r\nk=1\r\nl=2\r\n',
    { 'ini.options_absent': { sections: { a: ['k'] } } },
    '[a]\r\nl=2\r\n',
  ],
  ['wide.txt', utf16('k=1\r\n'), { 'file.replace': { pattern: '^k=1$', repl: 'k=é' } }, utf16('k=é\r\n')],
  [
    'ansi.txt',
    Buffer.from('\xe9\r\n', 'latin1'),
    { 'file.append': { text: 'x' } },
    Buffer.from('\xe9\r\nx\r\n', 'latin1'),
  ],
  ['unix.txt', 'b\n', { 'file.prepend': { text: 'a' } }, 'a\nb\n'],
  [
    'line.txt',
    'a\r\nc\r\n',
    { 'file.line': { mode: 'ensure', content: 'b', after: 'a' } },
    'a\r\nb\r\nc\r\n',
  ],
  ['keys.txt', 'k=1\r\n', { 'file.keyvalue': { key: 'k', value: 'D:\\new' } }, 'k=D:\\new\r\n'],
  ['off.txt', 'k\r\n', { 'file.comment': { regex: '^k' } }, '#k\r\n'],
  ['on.txt', '#k\r\n', { 'file.uncomment': { regex: '^k' } }, 'k\r\n'],
  ['copy.txt', null, { 'file.copy': { source: 'C:/scratch/lf.txt' } }, 'a\nb\n'],
  ['renamed.txt', null, { 'file.rename': { source: at('first.txt') } }, 'first'],
];

test('every file function is foreseen by a dry run, does its work once, and is rolled back', async () => {
  const tar = pack();
  tar.entry({ name: 'tool/run.txt', mode: 0o755 }, 'packed');
  tar.finalize();
  stage.project.write('states/tool.tar', await buffer(tar));
  stage.project.write('states/os.hbs', '{{facts.os}}\n');
  stage.project.write('states/site/in/page.txt', 'as\nit is\n');
  const old = [
    ...EDITS.filter(([, before]) => before),
    ['first.txt', 'first'],
    ['gone\\in\\x', 'x'],
    ['site\\stray', 'y'],
  ];
  for (const [name, before] of old) host.write(at(name), before);
  const listed = () => host.list('C:\\scratch').filter((name) => name !== 'state');
  const names = listed();
  const states = {
    ...Object.fromEntries(EDITS.map(([name, , step]) => [at(name), step])),
    'C:/scratch/folder/in': { 'file.directory': { makedirs: true } },
    [at('gone')]: 'file.absent',
    [at('site')]: { 'file.recurse': { source: 'site', clean: true } },
    [at('unpacked')]: { 'archive.extracted': { source: 'tool.tar' } },
  };

  expect(otherThan('changed', await stage.apply(states, '--dry-run'))).toEqual({});
  expect(host.list('C:\\scratch')).toEqual(names);

  await stage.settle(states);
  for (const [name, , , after] of EDITS) expect(host.read(at(name)), name).toEqual(Buffer.from(after));
  expect(['folder', 'gone', 'site'].map((name) => host.list(at(name)))).toEqual([['in'], [], ['in']]);
  expect(host.text(at('unpacked\\tool\\run.txt'))).toBe('packed');
  expect(host.list(at('state\\sessions'))).toEqual([]);

  expect(otherThan('changed', await stage.json('rollback'))).toEqual({});
  for (const [name, before] of old) expect(host.read(at(name)), name).toEqual(Buffer.from(before));
  expect(listed()).toEqual(names);
});

test('a file that another process holds is named, and the restart that it delays stays pending', async () => {
  host.write(at('held.txt'), 'old');
  const states = {
    [at('app.conf')]: file('new'),
    [at('held.txt')]: file('new'),
    restart: {
      'cmd.wait': {
        name: 'Add-Content count x',
        shell: 'powershell',
        cwd: 'C:\\scratch',
        watch: [at('app.conf')],
        require: [at('held.txt')],
      },
    },
  };
  const release = await host.holdOpen(at('held.txt'));
  const first = await stage.apply(states).finally(release);
  expect(Object.values(first.statuses)).toEqual(['changed', 'failed', 'skipped']);
  expect(first.steps[at('held.txt')].comment).toMatch(/held\.txt is held open by another process/);
  expect(host.text(at('held.txt'))).toBe('old');

  expect(Object.values((await stage.apply(states)).statuses)).toEqual(['ok', 'changed', 'changed']);
  expect(host.text(at('count')).trim()).toBe('x');
  expect(host.list(at('state\\owed'))).toEqual([]);
});

test('PowerShell commands and scripts give their true exit codes', async () => {
  stage.project.write('states/greet.ps1', 'param($Name, $Second)\n"é $Name|$Second"\nexit 5\n');
  const powershell = (text: string, more = {}) => run(text, { shell: 'powershell', ...more });
  const { steps } = await stage.apply({
    script: {
      'cmd.script': { source: 'greet.ps1', args: ['-Name', "it's $x", '’; b'], success_retcodes: 5 },
    },
    program: powershell("& (Get-Process -Id $PID).Path -NoProfile -Command 'exit 9'"),
    cmdlet: powershell('Get-Item nothing-here'),
    guarded: powershell('exit 1', { unless: 'exit 0' }),
    [at('touched')]: { 'file.touch': { mtime: 86_400 } },
  });
  expect(steps).toMatchObject({
    script: { status: 'changed', changes: { retcode: 5, stdout: "é it's $x|’; b" } },
    program: { status: 'failed', changes: { retcode: 9 } },
    cmdlet: {
      status: 'failed',
      changes: { retcode: 1, stderr: expect.stringMatching(/^Get-Item[^]*nothing-here/) },
    },
    guarded: { status: 'ok' },
    [at('touched')]: { status: 'changed' },
  });
  expect(host.powershell("[IO.File]::GetLastWriteTimeUtc('C:/scratch/touched').ToString('s')")).toBe(
    '1970-01-02T00:00:00',
  );
});
