import { beforeAll, expect, test } from 'vitest';
import { file } from '../../survival/stage.js';
import { startWindows } from './host.js';
import { otherThan, windowsStage } from './scene.js';

let host, stage;
beforeAll(async () => {
  host = await startWindows();
  stage = windowsStage(host);
});

test('all spellings of a path are one file, which keeps its attributes', async () => {
  host.write('C:\\scratch\\Site\\README.TXT', 'old');
  host.write('C:\\scratch\\Site\\Keep.LOG', 'log');
  host.write('C:\\scratch\\Site\\OTHER.txt', 'other');
  host.write('C:\\scratch\\locked.txt', 'old');
  // Wine stores no Hidden here.
  const attributes = "[string][IO.File]::GetAttributes('C:\\scratch\\locked.txt')";
  const before = host.powershell(
    `[IO.File]::SetAttributes('C:\\scratch\\locked.txt', 'ReadOnly, Hidden, Archive'); ${attributes}`,
  );
  expect(before).toContain('ReadOnly');
  stage.project.write('states/site/readme.txt', 'new');
  const states = {
    'C:\\scratch\\Één.txt': { 'file.append': { text: 'a' } },
    'c:/SCRATCH/éÉN.TXT': {
      'file.replace': { pattern: '^a$', repl: 'a\\nb', unless: 'exit 1', creates: 'C:\\scratch\\done' },
    },
    'C:\\scratch\\done': 'file.managed',
    'c:\\scratch\\site': { 'file.recurse': { source: 'site', clean: true, exclude_pat: '*.log' } },
    'C:\\SCRATCH\\SITE\\other.TXT': file('mine'),
    'C:\\scratch\\locked.txt': file('new'),
  };
  expect(otherThan('changed', await stage.apply(states, '--dry-run'))).toEqual({});
  await stage.settle(states);
  expect(host.text('C:\\scratch\\Één.txt')).toBe('a\r\nb\r\n');
  expect(host.list('C:\\scratch\\Site')).toEqual(['Keep.LOG', 'OTHER.txt', 'README.TXT']);
  expect(host.text('C:\\scratch\\locked.txt')).toBe('new\r\n');
  expect(host.powershell(attributes)).toBe(before);
});

test('the registry and the hosts file', async () => {
  const name = 'HKLM\\SOFTWARE\\tssh test\\a/b [é]';
  const key = `[Microsoft.Win32.Registry]::LocalMachine.CreateSubKey('${name.slice(5)}')`;
  const hosts = 'C:\\Windows\\System32\\drivers\\etc\\hosts';
  host.write(hosts, '127.0.0.1 localhost\r\n192.0.2.6 old\r\n');
  host.powershell(`[Microsoft.Win32.Registry]::LocalMachine.DeleteSubKeyTree('SOFTWARE\\tssh test', $false)
    [Microsoft.Win32.Registry]::LocalMachine.DeleteSubKeyTree('SOFTWARE\\WOW6432Node\\tssh test', $false)
    ${key}.SetValue('gone', 'x'); ${key}.SetValue('dword', '4294967295')`);
  const value = (vname: string, vtype: string, vdata) => [
    vname,
    { 'reg.present': { name, vname, vtype, vdata } },
  ];
  await stage.settle({
    ...Object.fromEntries([
      value('binary', 'REG_BINARY', [0, '0xff']),
      value('dword', 'REG_DWORD', '0xffffffff'),
      value('empty', 'REG_SZ', ''),
      value('expand', 'REG_EXPAND_SZ', '%OS%\\x'),
      value('multi', 'REG_MULTI_SZ', ['one', 'two']),
      value('none', 'REG_MULTI_SZ', []),
      value('qword', 'REG_QWORD', '18446744073709551614'),
      value('single', 'REG_MULTI_SZ', 'one'),
    ]),
    default: { 'reg.present': { name, vdata: '1.10' } },
    [`${name}\\inner`]: 'reg.present',
    narrow: { 'reg.present': { name, vname: 'narrow', vdata: 'x', use_32bit_registry: true } },
    gone: { 'reg.absent': { name, vname: 'gone' } },
    db: { 'host.present': { ip: '192.0.2.7' } },
    old: 'host.absent',
  });
  const dump = `$key = ${key}; $key.GetSubKeyNames(); $key.GetValueNames() | Sort-Object | ForEach-Object {
    "$_|$($key.GetValueKind($_))|$($key.GetValue($_, $null, 'DoNotExpandEnvironmentNames') -join ',')" }`;
  expect(host.powershell(dump).split(/\r?\n/)).toEqual([
    'inner',
    '|String|1.10',
    'binary|Binary|0,255',
    'dword|DWord|-1',
    'empty|String|',
    'expand|ExpandString|%OS%\\x',
    'multi|MultiString|one,two',
    'none|MultiString|',
    'qword|QWord|-2',
    'single|MultiString|one',
  ]);
  expect(host.text(hosts)).toBe('127.0.0.1 localhost\r\n192.0.2.7\tdb\r\n');
});

test('a service is stopped, disabled, started, enabled and restarted', async () => {
  // Both Wine and Windows have it.
  const name = 'Spooler';
  const currentState = () =>
    host.powershell(
      `$it = [ServiceProcess.ServiceController](Get-Service ${name} -ErrorAction Ignore); "$($it.Status) $($it.StartType)"`,
    );
  host.powershell(`Set-Service ${name} -StartupType Automatic; Start-Service ${name}`);
  await stage.settle({ stop: { 'service.dead': { name } }, disable: { 'service.disabled': { name } } });
  expect(currentState()).toBe('Stopped Disabled');
  await stage.settle({ start: { 'service.running': { name } }, enable: { 'service.enabled': { name } } });
  expect(currentState()).toBe('Running Automatic');

  const { steps } = await stage.apply({
    'C:\\scratch\\printing.conf': file('x'),
    [name]: { 'service.running': { watch: ['C:\\scratch\\printing.conf'] } },
    'no such service': 'service.running',
  });
  expect(steps[name]).toMatchObject({ status: 'changed', changes: { restarted: true } });
  expect(steps['no such service']).toMatchObject({
    status: 'failed',
    comment: expect.stringContaining('has no service'),
  });
});
