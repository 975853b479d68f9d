import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { emitKeypressEvents, type Interface, type Key } from 'node:readline';
import { PassThrough } from 'node:stream';
import { isatty } from 'node:tty';

/** An escape byte counts as the Esc key if no more of a sequence follows within this time. */
const ESCAPE_MS = 50;

/**
 * True if tssh may read keys. A background process, as under `timeout`, may not: the terminal would stop it with
 * SIGTTIN or SIGTTOU.
 */
export const hasKeyboard = (): boolean => isatty(0) && isInForeground();

function isInForeground(): boolean {
  const [own, terminals] = processGroups();
  // Without a controlling terminal there is no job control.
  return own === terminals || Number(terminals) <= 0;
}

/** Returns this process's group and the terminal's foreground group, from /proc or else from `ps`. */
function processGroups(): (string | undefined)[] {
  try {
    const stat = readFileSync('/proc/self/stat', 'utf8');
    const [, , own, , , terminals] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return [own, terminals];
  } catch {
    const ps = spawnSync('ps', ['-o', 'pgid=', '-o', 'tpgid=', '-p', String(process.pid)]);
    return ps.status === 0 ? ps.stdout.toString().trim().split(/\s+/) : [];
  }
}

/**
 * Calls `press` with each key's character, or a name such as `up` or `ctrl-c`. Returns a function that stops it.
 */
export function readKeys(press: (key: string) => void): () => void {
  const { stdin } = process;
  // `emitKeypressEvents` cannot be detached from a stream, so attach it to a private stream and not to stdin.
  const decoder = new PassThrough();
  emitKeypressEvents(decoder, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface);
  decoder.on('keypress', (text: string | undefined, { name = '', ctrl }: Key) => {
    if (ctrl) press(`ctrl-${name}`);
    else press(text !== undefined && /^\P{Cc}+$/u.test(text) ? text : name);
  });
  const forward = (bytes: Buffer): boolean => decoder.write(bytes);
  // Ignore read errors: if the terminal hangs up, SIGHUP reports that.
  const ignore = (): void => undefined;
  stdin.on('error', ignore).setRawMode(true).on('data', forward).resume();
  return () => {
    decoder.removeAllListeners('keypress');
    stdin.off('data', forward).pause().setRawMode(false).off('error', ignore);
  };
}
