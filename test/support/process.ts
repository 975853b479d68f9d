import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { afterThisFile } from './clean-up.js';

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
}

/** Starts a program with stdin left open. The child gains `done`, `output` so far, and `waitFor`. */
export function startProcess(command: string, args: readonly string[], { cwd, env, input }: RunOptions = {}) {
  const child = spawn(command, args, { cwd, env });
  afterThisFile(() => child.kill('SIGKILL'));

  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  // A program may end without reading its input.
  child.stdin.on('error', () => {});
  if (input !== undefined) child.stdin.end(input);

  const done = once(child, 'close').then(([code, signal]) => outcome(code, signal, output));

  /** Resolves with the match once stdout or stderr shows it; rejects if the program ends first. */
  const waitFor = (pattern: RegExp) =>
    new Promise<RegExpMatchArray>((resolve, reject) => {
      const look = () => {
        const match = output.stdout.match(pattern) ?? output.stderr.match(pattern);
        if (match) resolve(match);
      };
      look();
      child.stdout.on('data', look);
      child.stderr.on('data', look);
      done.then(({ code, stdout, stderr }) => {
        reject(new Error(`Exit ${code} before ${pattern} was printed:\n${stdout}${stderr}`));
      }, reject);
    });

  return Object.assign(child, { output, done, waitFor });
}

export function runProcess(command: string, args: readonly string[], options: RunOptions = {}) {
  return startProcess(command, args, { ...options, input: options.input ?? '' }).done;
}

function outcome(code: number | null, signal: NodeJS.Signals, { stdout, stderr }) {
  const result = { code: code ?? 128 + constants.signals[signal], stdout, stderr };
  const json = () => {
    try {
      return JSON.parse(stdout);
    } catch {
      throw new Error(`stdout is not one JSON document (exit ${result.code}):\n${stdout}${stderr}`);
    }
  };
  // Not enumerable, so that printing or comparing a plain-text result doesn't parse it.
  return Object.defineProperty(result, 'json', { get: json }) as typeof result & {
    json: ReturnType<typeof json>;
  };
}
