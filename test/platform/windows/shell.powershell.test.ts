// How PowerShell is started, what happens when it stalls, and how much of a command's output it stores.
// "Windows PowerShell" is here PowerShell 7 that says it is 5.1, so the scripts take their branches for 5.1.
import { createHash, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test as anyTest } from 'vitest';
import { contentOf } from '../../../src/platform/api/content.js';
import { openAnySession } from '../../../src/platform/open-session.js';
import { define } from '../../../src/platform/windows/calls.js';
import { createTransports } from '../../../src/transport/index.js';
import { startHost } from '../../lab/index.js';
import { loginOf } from '../../transport/session.js';
import { isReal } from './host.js';

// A real host is reached from outside the lab, which these tests need.
const test = anyTest.skipIf(isReal);

const DRIVE = '/srv/windows/C:';
const PWSH = `${DRIVE}/Program Files/PowerShell/7/pwsh.exe`;
const MIB = 2 ** 20;

const encoded = (script: string) => Buffer.from(script, 'utf16le').toString('base64');

// The variable keeps a PowerShell that inherits the command line from pretending too. The length is a multiple of
// three, so that the base64 of a script can follow.
const PRETEND = "if ($env:PRETEND) { $env:PRETEND = $null; $PSVersionTable.PSEdition = 'Desktop' };".padEnd(
  90,
);
const WINDOWS_POWERSHELL = `#!/bin/bash
prefix=$(cat /opt/powershell/pretend)
[[ $* != *-EncodedCommand* ]] || prefix=${encoded(PRETEND)}
PRETEND=1 ProgramFiles='C:/Program Files' exec /opt/powershell/pwsh "\${@:1:$#-1}" "$prefix\${!#}"
`;

const transport = createTransports();
let host;
let jobs = 0;

function install(path: string, script: string) {
  host.sh(`mkdir -p "$(dirname '${path}')" && cat >'${path}.new' && chmod 755 '${path}.new'`, {
    input: script,
  });
  host.sh(`mv '${path}.new' '${path}'`);
}

function replaceWindowsPowerShell(script: string) {
  install('/opt/powershell/powershell', script);
  onTestFinished(() => install('/opt/powershell/powershell', WINDOWS_POWERSHELL));
}

beforeAll(async () => {
  host = await startHost('powershell');
  host.write('/opt/powershell/pretend', PRETEND);
  install('/opt/powershell/powershell', WINDOWS_POWERSHELL);
  host.sh(`sed -i s,/pwsh,/powershell, /usr/local/bin/powershell.exe; install -d -o admin ${DRIVE}/scratch`);
  host.sh(`mount -t tmpfs -o size=32m,uid=$(id -u admin) tmpfs ${DRIVE}/scratch`);
});
afterAll(() => transport.close());

async function open(timeouts = {}) {
  const login = loginOf(host.settings('admin'), { transport: 'ssh2', ...timeouts });
  const job = { id: `20260101-000000-000${++jobs}`, stateDir: 'C:\\scratch\\state' };
  const session = await openAnySession({ transport, login, sudo: false }, 'windows', { name: 'one', job });
  return {
    session,
    act: async (operation, more = {}) =>
      (await session.exchange({ operations: [operation], batches: [], ...more })).results[0],
    /** Evaluates an expression in the shell that serves the session. */
    async evaluate(expression: string) {
      const probe = { script: () => define(`Send-Field (${expression})`) };
      const { printed } = await session.exchange({ operations: [], batches: [{ probe, keys: [''] }] });
      return String(printed[0].fields[0]);
    },
  };
}

const sh = (script: string) => ({ kind: 'run', command: ['sh', '-c', script], cwd: 'C:\\scratch' });
const powershell = (command: string) => ({ kind: 'run', command, shell: 'powershell', cwd: 'C:\\scratch' });

describe('a host with only Windows PowerShell', () => {
  let opened;
  beforeAll(async () => {
    opened = await open();
  });
  afterAll(() => opened.session.close());

  const JOURNALS = 'state/sessions/*.d';
  const storedBytes = (stream: string) =>
    Number(host.sh(`cd ${DRIVE}/scratch; cat ${JOURNALS}/*.${stream}.* 2>/dev/null | wc -c`));

  test('is served by it, and takes an upload of many lines', async () => {
    expect(await opened.evaluate('"$($t.isCore) $($field.FieldType.Name)"')).toBe('False SafeFileHandle');
    const bytes = randomBytes(MIB + 1);
    const write = { kind: 'write', path: 'C:\\scratch\\big', content: contentOf(bytes), mode: 0o644 };
    expect(await opened.act(write)).toEqual({ status: 'done' });
    expect(host.sh(`sha256sum <${DRIVE}/scratch/big`)).toContain(
      createHash('sha256').update(bytes).digest('hex'),
    );
  });

  test('ends a command at its timeout even if taskkill fails', async () => {
    expect(await opened.act(sh('exec sleep 600'), { limitMs: 300 })).toMatchObject({
      reason: 'timed out after 0.3 s, and was ended',
    });
  });

  test('stores only the end of a long output, and removes it once it is read', async () => {
    const { output } = await opened.act(sh(`head -c ${30 * MIB} /dev/zero; echo last; echo trouble >&2`));
    expect(output.stdout).toMatch(/^\[cut: only the last 64 KB are kept\]\n\0{65531}last\n$/);
    expect(output.stderr).toBe('trouble\n');
    expect(storedBytes('out')).toBeGreaterThan(0);
    expect(storedBytes('out')).toBeLessThan(7 * MIB);
    await opened.evaluate('1');
    expect(storedBytes('out')).toBe(0);
  });

  test('makes a command wait for a reader that pauses, and then passes on every byte', async () => {
    const print = 'seq 5000000';
    const hash = createHash('sha256');
    let resume;
    const paused = new Promise((resolve) => (resume = resolve));
    const onOutput = (_, bytes) => (hash.update(bytes), paused);
    const running = opened.act(sh(`${print}; touch printed`), { onOutput, outputBytesAtOnce: 'all' });
    await expect.poll(() => storedBytes('out'), { timeout: 60_000 }).toBeGreaterThanOrEqual(16 * MIB);
    await sleep(1000);
    expect(storedBytes('out')).toBeLessThan(17 * MIB);
    expect(host.trySh(`test -e ${DRIVE}/scratch/printed`).code).toBe(1);
    resume();
    expect(await running).toMatchObject({ status: 'done' });
    expect(host.sh(`${print} | sha256sum`)).toContain(hash.digest('hex'));
  });

  test('lets a background child go on printing, and stores none of it', async () => {
    const child = `until [ -e go ]; do sleep 0.1; done; head -c ${8 * MIB} /dev/zero && touch ended`;
    expect(await opened.act(sh(`(${child}) & echo started`))).toMatchObject({
      output: { stdout: 'started\n' },
    });
    host.sh(`touch ${DRIVE}/scratch/go`);
    await expect.poll(() => host.trySh(`test -e ${DRIVE}/scratch/ended`).code).toBe(0);
    expect(storedBytes('out')).toBe('started\n'.length);
  });

  test('lets a command finish when its output fills the disk', async () => {
    const filler = `${DRIVE}/scratch/filler`;
    onTestFinished(() => void host.sh(`rm ${filler}`));
    host.sh(`cat /dev/zero >${filler} 2>/dev/null || :; truncate -s -${MIB} ${filler}`);
    const { status, output } = await opened.act(sh(`head -c ${1.5 * MIB} /dev/zero; echo last`));
    expect([status, output.stdout.slice(-6)]).toEqual(['done', '\0last\n']);
  });

  test('refuses a query that prints more than it holds in memory', async () => {
    const { query } = opened.session.platform;
    const keys = [JSON.stringify(['head', '-c', String(17 * MIB), '/dev/zero'])];
    const { printed } = await opened.session.exchange({ operations: [], batches: [{ probe: query, keys }] });
    expect(() => query.parse(printed[0], keys)).toThrow('The command printed more than 16 MiB.');
  });
});

test('PowerShell 7 takes over in the same login, and commands still get Windows PowerShell', async () => {
  install(PWSH, '#!/bin/sh\nPSModulePath=/seven exec /opt/powershell/pwsh "$@"\n');
  onTestFinished(() => void host.sh(`rm '${PWSH}'`));
  const logins = () => Number(host.sh('grep -c Accepted /var/log/sshd.log || :'));
  const before = logins();
  const { session, act, evaluate } = await open();
  onTestFinished(() => session.close());
  expect([logins() - before, session.roundTrips]).toEqual([1, 1]);
  expect(await evaluate('"$($t.isCore) $env:PSModulePath"')).toMatch(/^True .*\/seven/);
  const { output } = await act(powershell('$PSVersionTable.PSEdition; $env:PSModulePath; $env:TSSH_PSHOME'));
  expect(output.stdout).toMatch(/^Desktop\n.*Modules\n$/);
  expect(output.stdout).not.toContain('/seven');
});

test('constrained language mode is refused by name', async () => {
  const constrain = "$ExecutionContext.SessionState.LanguageMode = 'ConstrainedLanguage';".padEnd(90);
  replaceWindowsPowerShell(WINDOWS_POWERSHELL.replace(encoded(PRETEND), encoded(constrain)));
  await expect(open()).rejects.toThrow('powershell.exe: It is in the mode ConstrainedLanguage.');
});

describe('a stall ends in an error', () => {
  test('at the start', async () => {
    replaceWindowsPowerShell('#!/bin/sh\nexec cat 3>&1 >/dev/null\n');
    await expect(open({ connectTimeoutMs: 4000, silenceTimeoutMs: 2000 })).rejects.toThrow(
      'Logged in, but no shell answered in 6 s.',
    );
  });

  test('of the process that runs commands, and between requests', async () => {
    const { session, act, evaluate } = await open({ connectTimeoutMs: 10_000, silenceTimeoutMs: 4000 });
    onTestFinished(() => session.close());
    // The shell waits longer for that process than it may be silent, so this also shows that it sends heartbeats.
    replaceWindowsPowerShell('#!/bin/sh\nexec sleep 600\n');
    expect(await act(sh('true'))).toEqual({
      status: 'failed',
      reason: 'The command could not be started: a second PowerShell process did not answer in 14 s.',
    });

    // From now on the shell reads a pipe that stays empty, as 5.1's console stream does once it has blocked.
    await evaluate(`$($script:writeEnd = [IO.Pipes.AnonymousPipeServerStream]::new('Out')
      $script:requests = [IO.StreamReader]::new([IO.Pipes.AnonymousPipeClientStream]::new('In', $writeEnd.ClientSafePipeHandle)))`);
    await expect(evaluate('1')).rejects.toMatchObject({
      code: 'shell-failed',
      message: expect.stringMatching(
        /^PowerShell on the host has stalled: .* for 6 s\. .* install PowerShell 7/,
      ),
    });
    expect(session.epoch).toBe(0);
  });
});
