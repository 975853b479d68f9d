import type { Command } from '../operation.js';
import type { Session } from '../platform.js';
import { printBytes, quote, quoteAll } from './quote.js';

export type ShellLogin = Pick<Session, 'facts' | 'identity'>;

export interface Launch {
  /** The argv of a shell that reads its script on standard input. */
  readonly launcher: readonly string[];
  /** That script, as one shell word. */
  readonly script: string;
}

/** A limit as the library takes it: 0 for none. */
export const seconds = (ms: number | undefined): string =>
  ms === undefined ? '0' : String(Math.max(1, Math.ceil(ms)) / 1000);

export function launchOf(command: Command, { facts, identity }: ShellLogin): Launch {
  const { cwd, env = {}, stdin, shell = '/bin/sh' } = command;
  const runAs = command.runAs === facts.username ? undefined : command.runAs;
  const body =
    typeof command.command === 'string'
      ? `eval ${quote(command.command)}`
      : `exec ${quoteAll(command.command)}`;
  const home = runAs === undefined ? `cd ${quote(identity.cwd)} 2>/dev/null || :` : 'cd 2>/dev/null || cd /';
  const lines = [
    // The library's own umask and locale are not meant for users' commands.
    `umask ${(command.umask ?? identity.umask).toString(8).padStart(3, '0')}`,
    identity.locale === '' ? 'unset LC_ALL' : `export LC_ALL=${quote(identity.locale)}`,
    home,
    ...(cwd === undefined ? [] : [`cd -- ${quote(cwd)} || exit 126`]),
    ...Object.entries(env).map(([name, value]) => `export ${quote(`${name}=${value}`)}`),
    stdin === undefined ? `${body} </dev/null` : `${printBytes(Buffer.from(stdin))} | ${body}`,
  ];
  return {
    launcher: runAs === undefined ? [shell] : asUser(runAs, shell, identity.uid),
    script: quote(`{\n${lines.join('\n')}\n}`),
  };
}

// With -s, su also serves accounts whose own shell is nologin.
const asUser = (user: string, shell: string, uid: number): string[] =>
  uid === 0 ? ['su', '-s', shell, '--', user] : ['sudo', '-n', '-H', '-u', user, '--', shell];
