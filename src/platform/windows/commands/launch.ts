import { isUtf8 } from 'node:buffer';
import type { Command, RunCommand, Script } from '../../api/operation.js';
import type { Identity } from '../../api/platform.js';
import { HostError } from '../../api/probe.js';
import { windowsShellOf, type WindowsShell } from '../../api/windows-shells.js';
import { call, callWith } from '../calls.js';
import { USER_COMMAND } from '../library.js';
import { commandLine, quoteArgument, quoteForPowerShell } from '../quote.js';

/** A value for `shell` which means that `command` is a library function and its arguments. */
const ROUTINE = '<routine>';

const LONGEST_CMD_LINE = 8000;
const LONGEST_VARIABLE = 30_000;
const BYTE_ORDER_MARK = Buffer.of(0xef, 0xbb, 0xbf);

/** Builds a command that is a library function. The worker runs it itself, without starting a process. */
export const routine = (label: string, name: string, ...args: readonly string[]): RunCommand => ({
  kind: 'run',
  label,
  shell: ROUTINE,
  command: [name, ...args],
});

interface Start {
  /** A program's name, or a placeholder that the host resolves: `<cmd>`, `<powershell>` or `<script>`. */
  readonly program: string;
  readonly line: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Written to a private folder, and named by TSSH_SCRIPT. */
  readonly script?: Script;
}

/** Builds the call that runs a command. If Windows cannot run it, the call fails on the host with the reason. */
export function launchOf(command: Command, identity: Pick<Identity, 'cwd'>): string {
  const { cwd = identity.cwd, prependPath, stdin = '', background } = command;
  if (command.shell === ROUTINE && typeof command.command !== 'string')
    return callWith(command.command[0] ?? '', command.command.slice(1));
  try {
    const { program, line, env, script } = startOf(command);
    if (background && script)
      throw new HostError('On Windows, a script or a batch of several lines cannot run in the background.');
    const variables = Object.entries({ ...command.env, ...env }).map(([name, value]) => `${name}=${value}`);
    const file = [script?.name, script?.bytes ?? Buffer.of()];
    return call(
      'Invoke-Program',
      program,
      line,
      cwd,
      prependPath,
      Buffer.from(stdin),
      ...file,
      background,
      ...variables,
    );
  } catch (error) {
    if (error instanceof HostError) return call('Stop-Call', error.message);
    throw error;
  }
}

function startOf({ command, script, shell: named = 'cmd', runAs, umask }: Command): Start {
  if ((runAs ?? umask) !== undefined)
    throw new HostError('On Windows, a command has no other user and no umask.');
  const shell = windowsShellOf(named);
  if (!shell) throw new HostError(`"${named}" is no shell of Windows. Use cmd, powershell or pwsh.`);
  if (script) return scriptStart(script, command, shell);
  if (typeof command !== 'string') return { program: command[0] ?? '', line: commandLine(command.slice(1)) };
  const text = command.trim();
  const fits =
    shell === 'cmd'
      ? text.length <= LONGEST_CMD_LINE && !/[\r\n]/.test(text)
      : text.length <= LONGEST_VARIABLE;
  if (fits) return shell === 'cmd' ? inCmd(text) : inPowerShell(text, shell);
  if (shell === 'cmd' && text.split('\n').some((line) => line.length > LONGEST_CMD_LINE))
    throw new HostError(
      `cmd.exe takes no line of more than ${LONGEST_CMD_LINE} characters. Use "shell: powershell".`,
    );
  const bytes = Buffer.from(shell === 'cmd' ? `@echo off\n${text}\n` : text);
  return scriptStart({ name: 'command', bytes }, '', shell);
}

/** With /s, cmd.exe drops the outer quotes and reads the rest as if it had been typed. */
const inCmd = (text: string): Start => ({ program: '<cmd>', line: `/d /s /c "${text}"` });

/**
 * The text goes in a variable, because command lines are logged and -EncodedCommand makes PowerShell print
 * errors as XML.
 */
const inPowerShell = (text: string, shell: WindowsShell): Start => ({
  program: shell === 'pwsh' ? shell : '<powershell>',
  line: `-NoLogo -NoProfile -NonInteractive -ExecutionPolicy Bypass -Command ${quoteArgument(USER_COMMAND)}`,
  env: { TSSH_COMMAND: text },
});

/** The script's extension decides what runs it. Without a known extension, `shell` decides. */
function scriptStart({ name: given, bytes }: Script, args: Command['command'], shell: WindowsShell): Start {
  const safe = given.replace(/[^\w.-]/g, '_');
  const name = /\.(?:ps1|bat|cmd|exe)$/i.test(safe) ? safe : `${safe}${shell === 'cmd' ? '.cmd' : '.ps1'}`;
  const content = Buffer.from(bytes);
  if (/\.exe$/i.test(name)) {
    return {
      program: '<script>',
      line: typeof args === 'string' ? args : commandLine(args),
      script: { name, bytes },
    };
  }
  if (/\.ps1$/i.test(name)) {
    const words = typeof args === 'string' ? args : args.map(quoteForPowerShell).join(' ');
    // Windows PowerShell reads a file without a byte order mark in the host's code page, so add one to UTF-8.
    const lacksMark = isUtf8(content) && !content.subarray(0, 3).equals(BYTE_ORDER_MARK);
    const script = { name, bytes: lacksMark ? Buffer.concat([BYTE_ORDER_MARK, content]) : content };
    return { ...inPowerShell(`& $env:TSSH_SCRIPT ${words}`, shell), script };
  }
  // cmd.exe misses labels in a file with bare line feeds.
  const batch = Buffer.from(content.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
  const { words, env } = typeof args === 'string' ? { words: args, env: {} } : batchArguments(args);
  return { ...inCmd(`"%TSSH_SCRIPT%" ${words}`), env, script: { name, bytes: batch } };
}

/**
 * Passes special arguments in variables. No quoting hides `%` from cmd.exe, but it does not expand a variable's
 * value again.
 */
function batchArguments(args: readonly string[]): { words: string; env: Record<string, string> } {
  const env: Record<string, string> = {};
  const words = args.map((word, index) => {
    if (/["\r\n]/.test(word))
      throw new HostError('A batch file can take no argument with a double quote or a line end.');
    if (/^[\w.:/\\-]*$/.test(word)) return word || '""';
    env[`TSSH_ARGUMENT${index}`] = word;
    return `"%TSSH_ARGUMENT${index}%"`;
  });
  return { words: words.join(' '), env };
}
