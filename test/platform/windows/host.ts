// The Windows host of this test run: PowerShell for Linux, Wine, or the real one of TSSH_WINDOWS_HOST.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { parse } from 'yaml';
import { commandFor } from '../../../src/platform/windows/session.js';
import { startHost } from '../../lab/index.js';

const kind = process.env.TSSH_TEST_WINDOWS ?? 'powershell';

const PROGRAM = kind === 'windows' ? 'pwsh.exe' : 'powershell.exe';

export const isReal = kind === 'real';

/** The tests work in C:\scratch, which is empty at first, and keep their state folder there. */
export async function startWindows() {
  const host = isReal ? realHost(parse(process.env.TSSH_WINDOWS_HOST!)) : await standIn();
  const settings = (user?: string) => ({
    ...host.settings(user),
    state_dir: 'C:\\scratch\\state',
    // Wine takes many seconds to start PowerShell.
    connect_timeout: '3m',
  });
  return {
    ...host,
    settings,
    text: (path: string) => host.read(path).toString(),
    /** Runs PowerShell over the system's ssh, and gives what it printed. */
    powershell: (script: string) => powershell(settings(), script).toString().trim(),
    /** Keeps every other process from a file, until the function that it gives is called. */
    async holdOpen(path: string) {
      const open = `$held = [IO.File]::Open('${path.replaceAll('\\', '/')}', 'Open', 'ReadWrite', 'None')`;
      const holder = spawn('ssh', sshArguments(settings(), commandFor(PROGRAM)));
      holder.stdin.write(lineOf(`${open}; 'held'; $requests.ReadLine()`));
      holder.stderr.resume();
      await once(holder.stdout, 'data');
      return async () => {
        holder.stdin.end('\n');
        await once(holder, 'exit');
      };
    },
  };
}

async function standIn() {
  const host = await startHost(kind);
  const inLab = (path: string) =>
    `/srv/windows/${path.replaceAll('\\', '/')}`.replace(/Windows\/System32/i, (folder) =>
      kind === 'windows' ? folder.toLowerCase() : folder,
    );
  const asAdmin = (script: string, path: string, input?) =>
    host.trySh(`su admin -s /bin/sh -c '${script}' sh '${inLab(path).replaceAll("'", "'\\''")}'`, { input });
  asAdmin('mkdir "$1"', 'C:\\scratch');
  return {
    ...host,
    settings: (user = 'admin') => host.settings(user),
    read: (path: string) => host.read(inLab(path)),
    write: (path: string, data: string | Uint8Array) =>
      void asAdmin('mkdir -p "${1%/*}" && cat >"$1"', path, data),
    list: (path: string) => asAdmin('ls -A "$1"', path).stdout.split('\n').filter(Boolean).sort(),
  };
}

function realHost(given) {
  const settings = { port: 22, ...given };
  const run = (script: string, input?) =>
    Buffer.from(powershell(settings, script, input).toString(), 'base64');
  const literal = (path: string) => `'${path.replaceAll("'", "''")}'`;
  const name = settings.port === 22 ? settings.host : `[${settings.host}]:${settings.port}`;
  const known = execFileSync('ssh-keygen', ['-q', '-F', name, '-f', settings.known_hosts]).toString();
  run(`if (Test-Path C:\\scratch) { Remove-Item -Recurse -Force C:\\scratch }; $null = mkdir C:\\scratch`);
  return {
    name: 'windows',
    address: settings.host,
    port: settings.port,
    hostKey: /^[^#\s]\S* (\S+ \S+)/m.exec(known)![1],
    settings: () => settings,
    read: (path: string) => run(`[Convert]::ToBase64String([IO.File]::ReadAllBytes(${literal(path)}))`),
    write: (path: string, data: string | Uint8Array) =>
      void run(
        `[IO.FileInfo]::new(${literal(path)}).Directory.Create()
        [IO.File]::WriteAllBytes(${literal(path)}, [Convert]::FromBase64String($requests.ReadLine()))`,
        lineOf(data),
      ),
    list: (path: string) =>
      run(`$names = (Get-ChildItem -Force -ErrorAction Ignore -LiteralPath ${literal(path)}).Name -join '|'
        [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($names))`)
        .toString()
        .split('|')
        .filter(Boolean)
        .sort(),
  };
}

function sshArguments({ host, port, user, identity_file, known_hosts }, command: string) {
  return [
    ...['-F', 'none', '-i', identity_file, '-o', `UserKnownHostsFile=${known_hosts}`, '-o', 'BatchMode=yes'],
    ...['-p', String(port), '-l', user, host],
    command,
  ];
}

const lineOf = (data: string | Uint8Array) => `${Buffer.from(data).toString('base64')}\n`;

/**
 * Under 5.1, `[Console]::In` can block for good on OpenSSH's pipe. So a script with input is started by tssh's
 * bootstrap, and reads its lines from `$requests`.
 */
function powershell(settings, script: string, input?: string) {
  const encoded = Buffer.from(script, 'utf16le').toString('base64');
  const command = input
    ? commandFor(PROGRAM)
    : `${PROGRAM} -NoProfile -NonInteractive -EncodedCommand ${encoded}`;
  return execFileSync('ssh', sshArguments(settings, command), {
    input: input ? lineOf(script) + input : '',
    stdio: 'pipe',
  });
}
