import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { file, run, stageOn } from '../../survival/stage.js';
import { startWindows } from './host.js';
import { otherThan, windowsStage } from './scene.js';

let host, stage;
beforeAll(async () => {
  host = await startWindows();
  stage = windowsStage(host);
});

test.each([false, true])(
  'with sudo: %s, Windows is detected behind cmd.exe, and "run" gives it the command',
  async (sudo) => {
    const { project } = sceneOn(host, { sudo });
    const { code, json } = await project.tssh(['run', 'web1', '--json', '--', 'echo %OS%& exit 6']);
    expect(json.hosts.web1).toMatchObject({
      error: null,
      steps: [{ changes: { retcode: 6, stdout: 'Windows_NT' } }],
    });
    expect(code).toBe(1);
  },
);

test('cmd.exe runs lines, batches, scripts and guards', async () => {
  stage.project.write('states/show.bat', '@echo off\necho %1 %2\nexit /b 4\n');
  host.write('C:\\scratch\\a [b]\\here', '');
  const { steps } = await stage.apply({
    line: run('for %i in (a) do @echo %i "q&r" %WORD%', { env: { WORD: 'w' } }),
    place: run('cd', { cwd: 'c:/scratch/a [b]' }),
    batch: run('set A=1\necho %A%\nexit /b 3010', { success_retcodes: 3010 }),
    argv: run('argv', { argv: ['cmd', '/c', 'exit', '12'] }),
    absent: run('absent', { argv: ['no-such-program'] }),
    script: { 'cmd.script': { source: 'show.bat', args: ['one', 'a b & c'] } },
    unless: run('exit 1', { unless: 'dir C:\\scratch' }),
    onlyif: run('exit 2', { onlyif: 'exit 3' }),
    creates: run('exit 3', { creates: 'c:/SCRATCH/a [b]/HERE' }),
    background: run('echo x> C:\\scratch\\started', { bg: true }),
    'C:\\scratch\\good.conf': file('good', { check_cmd: 'type' }),
    'C:\\scratch\\bad.conf': file('bad', { check_cmd: 'exit 1' }),
  });
  expect(steps).toMatchObject({
    line: { status: 'changed', changes: { stdout: 'a "q&r" w' } },
    place: { changes: { stdout: expect.stringMatching(/^c:\\scratch\\a \[b\]$/i) } },
    batch: { status: 'changed', changes: { retcode: 3010, stdout: '1' } },
    argv: { status: 'failed', changes: { retcode: 12 } },
    absent: { status: 'failed', comment: expect.stringContaining('no program no-such-program') },
    script: { status: 'failed', changes: { retcode: 4, stdout: 'one "a b & c"' } },
    unless: { status: 'ok' },
    onlyif: { status: 'ok' },
    creates: { status: 'ok' },
    background: { status: 'changed' },
    'C:\\scratch\\good.conf': { status: 'changed' },
    'C:\\scratch\\bad.conf': { status: 'failed', comment: expect.stringContaining('check_cmd rejected') },
  });
  await expect.poll(() => host.list('C:\\scratch')).toEqual(['a [b]', 'good.conf', 'started', 'state']);
});

test('a command is outside the job object that ends with the login, and a guard is inside', async () => {
  const { apply } = stageOn(host, { ...host.settings('psadmin'), platform: 'windows' });
  const sleeper = (name: string) =>
    `$start = [Diagnostics.ProcessStartInfo]::new('ping.exe', '-n 600 127.0.0.1'); $start.CreateNoWindow = $true
    $start.UseShellExecute = $false; Set-Content C:\\scratch\\${name} ([Diagnostics.Process]::Start($start).Id)`;
  const applied = await apply({
    step: run(sleeper('command'), { shell: 'powershell', onlyif: sleeper('guard') }),
  });
  expect(otherThan('changed', applied)).toEqual({});
  const endLiving = `foreach ($name in 'command', 'guard') {
    Get-Process -Id (Get-Content C:\\scratch\\$name) -ErrorAction Ignore | Where-Object Name -eq ping |
      ForEach-Object { $name; $_.Kill() } }; exit 0`;
  expect(host.powershell(endLiving)).toBe('command');
});
