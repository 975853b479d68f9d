import { spawn } from 'node:child_process';
import type { ServerChannel } from 'ssh2';
import { createSender } from './sender.js';

/** The status with which a shell reports a command that it could not start. */
const NOT_STARTED = 127;

/** ssh2 throws on a signal that the protocol has no name for. */
const REPORTABLE_SIGNALS = new Set(
  'ABRT ALRM FPE HUP ILL INT KILL PIPE QUIT SEGV TERM USR1 USR2'.split(' ').map((name) => `SIG${name}`),
);

/** The folder and environment in which a demo server runs commands. */
export interface ShellOptions {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

export interface RunningCommand {
  readonly ended: Promise<void>;
  /** Ends the command and its process group. */
  kill(): void;
}

/**
 * Runs the command of an SSH exec request. As with sshd, a client that disconnects only closes the command's
 * pipes, and does not kill it.
 */
export function serveExec(command: string, channel: ServerChannel, options: ShellOptions): RunningCommand {
  const child = spawn('/bin/sh', ['-c', command], { ...options, detached: true });
  const sender = createSender(channel);
  const hangUp = (): void => {
    sender.stop();
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
  };

  // Ignore pipe errors: a command may exit without reading its input, and a client may leave before the output
  // ends.
  child.stdin.on('error', () => undefined).once('close', () => channel.resume());
  channel.on('error', hangUp).once('close', hangUp).pipe(child.stdin);

  const exited = new Promise<number | NodeJS.Signals>((resolve) => {
    child.once('error', () => resolve(NOT_STARTED));
    child.once('exit', (code, signal) => resolve(signal ?? code ?? NOT_STARTED));
  });
  const ended = Promise.all([
    exited,
    sender.forward(child.stdout, channel),
    sender.forward(child.stderr, channel.stderr),
  ]).then(([status]) => {
    if (typeof status === 'number') channel.exit(status);
    else channel.exit(REPORTABLE_SIGNALS.has(status) ? status : 'SIGKILL');
    channel.end();
  });

  return {
    ended,
    kill(): void {
      hangUp();
      try {
        if (child.pid !== undefined) process.kill(-child.pid, 'SIGKILL');
      } catch {
        // The group has just ended by itself.
      }
    },
  };
}
