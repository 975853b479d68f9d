import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { emitKeypressEvents, type Interface, type Key } from 'node:readline';
import { PassThrough } from 'node:stream';
import { isatty } from 'node:tty';

/** A lone escape is the Esc key after this long. */
const ESCAPE_MS = 50;

/** A job in the background, as under `timeout`, would be stopped as soon as it touched the keyboard. */
export const hasKeyboard = (): boolean => isatty(0) && isInForeground();

function isInForeground(): boolean {
  const [own, terminals] = processGroups();
  // Without a controlling terminal there is no job control.
  return own === terminals || Number(terminals) <= 0;
}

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

/** Gives each key as its character, or a name such as `up` or `ctrl-c`, until the result is called. */
export function readKeys(press: (key: string) => void): () => void {
  const { stdin } = process;
  // Node's decoder can't be taken off a stream again, so it gets one of its own.
  const decoder = new PassThrough();
  emitKeypressEvents(decoder, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface);
  decoder.on('keypress', (text: string | undefined, { name = '', ctrl }: Key) => {
    if (ctrl) press(`ctrl-${name}`);
    else press(text !== undefined && /^\P{Cc}+$/u.test(text) ? text : name);
  });
  const forward = (bytes: Buffer): boolean => decoder.write(bytes);
  // A terminal that has hung up is reported by its signal.
  const ignore = (): void => undefined;
  stdin.on('error', ignore).setRawMode(true).on('data', forward).resume();
  return () => {
    decoder.removeAllListeners('keypress');
    stdin.off('data', forward).pause().setRawMode(false).off('error', ignore);
  };
}
