import type { Command, Script } from '../../api/operation.js';
import type { HostInfo } from '../../api/platform.js';
import { stripComments } from '../../shell/strip-comments.js';
import asUser from './as-user.sh';
import { REMOVING } from '../files/remove.js';
import { printBytes, quote, quoteAll } from '../quote.js';

export type ShellLogin = Pick<HostInfo, 'facts' | 'identity'>;

export interface Launch {
  /** The argv of a shell that reads its script on standard input. */
  readonly launcher: readonly string[];
  /** That script, as one shell word. */
  readonly script: string;
}

const AS_USER = stripComments(asUser);

/** Formats a timeout for the shell library. */
export const seconds = (ms: number): string => String(Math.max(1, Math.ceil(ms)) / 1000);

/** The lines that start a request whose commands share a time limit. */
export const deadlineLines = (limitMs: number | undefined): string[] =>
  limitMs === undefined ? [] : [`tssh_set_deadline ${Math.ceil(limitMs)}`];

/** The shell word for a command's timeout: the seconds that are left of the request's limit, or 0 for none. */
export const timeLeftWord = (limitMs: number | undefined): string =>
  limitMs === undefined ? '0' : '"$(tssh_time_left)"';

/** Builds the script that runs a command in its context, and the launcher that reads the script. */
export function launchOf(command: Command, { facts, identity }: ShellLogin): Launch {
  const { cwd, env = {}, prependPath, stdin, shell = '/bin/sh' } = command;
  const runAs = command.runAs === facts.username ? undefined : command.runAs;
  const body = bodyOf(command, shell);
  const fed = stdin === undefined ? `${body} </dev/null` : `${printBytes(Buffer.from(stdin))} | ${body}`;
  const home = runAs === undefined ? `cd ${quote(identity.cwd)} 2>/dev/null || :` : 'cd 2>/dev/null || cd /';
  const lines = [
    // Undo the library's own umask and locale, which are not meant for users' commands.
    `umask ${(command.umask ?? identity.umask).toString(8).padStart(3, '0')}`,
    identity.locale === '' ? 'unset LC_ALL' : `export LC_ALL=${quote(identity.locale)}`,
    home,
    ...(cwd === undefined ? [] : [`cd -- ${quote(cwd)} || exit 126`]),
    ...Object.entries(env).map(([name, value]) => `export ${quote(`${name}=${value}`)}`),
    ...(prependPath === undefined ? [] : [`export PATH=${quote(prependPath)}:"$PATH"`]),
    command.background ? `{ ${fed}; } >/dev/null 2>&1 &` : fed,
  ];
  return {
    launcher:
      runAs === undefined
        ? [shell]
        : ['sh', '-c', AS_USER, 'tssh', runAs, shell, String(identity.uid), facts.kernel as string],
    script: quote(`{\n${lines.join('\n')}\n}`),
  };
}

function bodyOf({ command, script }: Command, shell: string): string {
  const isText = typeof command === 'string';
  if (script) return scriptBody(script, isText ? command : quoteAll(command), shell);
  return isText ? `eval ${quote(command)}` : `exec ${quoteAll(command)}`;
}

/** Writes the script to a private temporary folder of the user who runs it, runs it, and removes the folder. */
function scriptBody({ name, bytes }: Script, args: string, shell: string): string {
  const file = `"$tssh_folder"/${quote(name)}`;
  const call = [...interpreterOf(bytes, shell).map(quote), file, args].join(' ');
  return [
    '(',
    'tssh_folder=$(mktemp -d "${TMPDIR:-/tmp}/.tssh-XXXXXXXX") || exit 126',
    REMOVING,
    `trap 'tssh_remove_tree "$tssh_folder" >&2' EXIT`,
    `trap 'exit 143' HUP INT TERM`,
    `${printBytes(bytes)} >${file} && chmod 700 ${file} || exit 126`,
    `eval ${quote(call)}`,
    ')',
  ].join('\n');
}

/**
 * Reads the interpreter from the `#!` line as the kernel would, so that a script runs even if /tmp is mounted
 * noexec.
 */
function interpreterOf(bytes: Uint8Array, shell: string): string[] {
  const start = Buffer.from(bytes.subarray(0, 256)).toString();
  if (start.includes('\0') && !start.startsWith('#!')) return [];
  const [, program, argument] = /^#![ \t]*([^\s\0]+)[ \t]*([^\r\n\0]*)/.exec(start) ?? [];
  if (program === undefined) return [shell];
  return argument ? [program, argument.trimEnd()] : [program];
}
