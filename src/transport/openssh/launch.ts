import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { trace } from '../trace.js';
import { readFileSync, rmSync } from 'node:fs';
import type { Handshake } from '../handshake-queue.js';
import { systemReason } from '../../input/system-error.js';
import { ConnectionError, type Login } from '../transport.js';
import { argumentsFor, mayBeAsked } from './arguments.js';
import { startAskpass } from './askpass.js';
import { loginFailure } from './log.js';
import type { Scratch } from './scratch.js';

const LOGGED_IN = 'tssh-logged-in\n';
const STDERR_KEPT = 200;

export interface LaunchOptions {
  readonly login: Login;
  readonly proxyCommand?: string;
  /** Options as `Name=value`. They come before the login's own, and so take precedence. */
  readonly options: readonly string[];
  /** Without a command, ssh only keeps the connection open. */
  readonly command?: string;
}

export interface SshProcess {
  readonly child: ChildProcessWithoutNullStreams;
  readonly log: () => string;
  readonly dropLog: () => void;
}

/** What `-v` shows of ssh's log. */
const LOGIN_LINES = /(?:Server host key:|Offering public key:|Server accepts key:|Authenticated to) .*/g;

/** Starts ssh, and waits until it has logged in or ended. */
export async function launch(
  { login, proxyCommand, options, command }: LaunchOptions,
  scratch: Scratch,
  signal: AbortSignal,
): Promise<Handshake<SshProcess>> {
  const refusal = new AbortController();
  const askpass = mayBeAsked(login) ? await startAskpass(login, scratch, () => refusal.abort()) : undefined;
  const logFile = scratch.newPath();
  const dropLog = (): void => rmSync(logFile, { force: true });
  // ssh runs LocalCommand right after logging in, so its output marks success before any from the host.
  const own = [
    'PermitLocalCommand=yes',
    `LocalCommand=echo ${LOGGED_IN.trim()}`,
    'LogLevel=DEBUG1',
    ...options,
  ];
  const args = [
    '-E',
    logFile,
    ...(command === undefined ? ['-N'] : []),
    ...argumentsFor(login, proxyCommand, own),
    ...(command === undefined ? [] : [command]),
  ];
  try {
    signal.throwIfAborted();
    // Detach ssh from the terminal. Otherwise the first Ctrl-C would kill the steps that tssh lets finish.
    const child = spawn('ssh', args, {
      detached: true,
      env: { ...process.env, ...askpass?.env, SHELL: '/bin/sh' },
    });
    const stderr = await untilLoggedIn(child, AbortSignal.any([signal, refusal.signal]));
    trace(1, login.name, () => readLog(logFile).match(LOGIN_LINES)?.join('\n') ?? 'ssh logged no keys');
    if (stderr === undefined)
      return { kind: 'logged-in', result: { child, log: () => readLog(logFile), dropLog } };
    const log = readLog(logFile);
    dropLog();
    signal.throwIfAborted();
    return loginFailure(login, log, stderr, askpass?.answers.given ?? [], refusal.signal.aborted);
  } finally {
    askpass?.close();
  }
}

function readLog(file: string): string {
  try {
    return readFileSync(file, 'latin1');
  } catch {
    return '';
  }
}

/** Resolves with undefined once ssh has logged in, or with the end of its stderr if it exits first. */
function untilLoggedIn(
  child: ChildProcessWithoutNullStreams,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { stdout, stderr } = child;
  const early: Buffer[] = [];
  const keep = (chunk: Buffer): void => void early.push(chunk);
  const stop = (): void => {
    child.kill('SIGKILL');
    // Its ProxyCommand or askpass program may outlive it, and keep these pipes open.
    for (const pipe of [child.stdin, stdout, stderr]) pipe.destroy();
  };
  return new Promise((resolve, reject) => {
    const look = (): void => {
      if ((stdout.read(LOGGED_IN.length) as Buffer | null)?.toString() !== LOGGED_IN) return;
      stdout.off('readable', look);
      // The command may have written to stderr before the marker was read, so put that output back.
      stderr.off('data', keep).pause();
      if (early.length > 0 && !stderr.readableEnded) stderr.unshift(Buffer.concat(early));
      signal.removeEventListener('abort', stop);
      resolve(undefined);
    };
    stdout.on('readable', look);
    stderr.on('data', keep);
    signal.addEventListener('abort', stop);
    child.once('close', () => resolve(Buffer.concat(early).toString().slice(-STDERR_KEPT)));
    child.once('error', (error) => {
      const remedy = "Install OpenSSH's client, or set transport: ssh2.";
      reject(
        new ConnectionError(
          'ssh-missing',
          `The openssh transport cannot start ssh: ${systemReason(error)}. ${remedy}`,
        ),
      );
    });
  });
}
