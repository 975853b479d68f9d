import { spawn } from 'node:child_process';
import { duration } from '../input/schema/duration.js';
import { formatBytes, LIMITS } from '../input/limits.js';
import { nodeOf, valueOf } from '../input/node.js';
import { InputError } from '../input/problem.js';
import { systemReason } from '../input/system-error.js';
import { isList, isMap, type Value, type ValueMap } from '../input/value.js';
import { parseYaml } from '../input/yaml/yaml.js';
import { textTail } from '../transport/text-tail.js';
import type { Source } from './sources.js';
import type { Secrets } from '../secrets/index.js';

const TIMEOUT_MS = 30_000;
const STDERR_SHOWN = 2000;

interface Executable {
  readonly path: string;
  readonly shownAs: string;
  /** The program's working directory. */
  readonly root: string;
  readonly stop?: AbortSignal;
}

/** Runs a dynamic inventory program with `--list`, and reads its output. */
export async function runInventory(program: Executable, secrets: Secrets): Promise<Source> {
  // Errors never quote the output: it may be one long line that includes passwords.
  const at = { file: program.shownAs, line: 1, text: '(what it printed)' };
  async function ask(...args: string[]): Promise<ValueMap> {
    const { stdout, stderr } = await run(program, args);
    if (!isJson(stdout)) {
      const what = stdout.trim() === '' ? 'printed nothing' : 'printed something other than JSON';
      throw refusal(program, `${what}. Run it with ${args.join(' ')} to see`, stderr);
    }
    // JSON.parse would round long numbers and reorder keys.
    const value = valueOf(parseYaml(stdout, { code: 'inventory', locate: () => at }));
    if (isMap(value)) return value;
    throw refusal(program, 'printed JSON that is not a map', stderr);
  }
  const listed = await ask('--list');
  if (!isAnsibleList(listed)) return { kind: 'native', node: nodeOf(listed, at), mayHaveTags: false };
  return (await import('./ansible/script.js')).fromScript(listed, (host) => ask('--host', host), at, secrets);
}

/** Whether a script's output is in Ansible's format, which has groups at the top level instead of sections. */
function isAnsibleList(listed: ValueMap): boolean {
  const isGroup = (value: Value): boolean =>
    isList(value) || (isMap(value) && (isList(value.get('hosts')) || isList(value.get('children'))));
  const others = [...listed].filter(([key]) => !['defaults', 'groups', 'hosts'].includes(key));
  return listed.has('_meta') || listed.has('all') || others.some(([, value]) => isGroup(value));
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function run(program: Executable, args: readonly string[]): Promise<{ stdout: string; stderr: string }> {
  const timeoutMs = configuredTimeoutMs();
  return new Promise((resolve, reject) => {
    // Give it a process group of its own, so that a timeout also kills the processes that it has started.
    const child = spawn(program.path, args, {
      cwd: program.root,
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
    });
    let stdout = '';
    const stderr = textTail(STDERR_SHOWN);
    const end = (): void => {
      try {
        if (child.pid !== undefined) process.kill(-child.pid, 'SIGKILL');
      } catch {
        // The process group has already exited.
      }
    };
    const settle = (problem?: string): void => {
      clearTimeout(timer);
      process.off('exit', end);
      program.stop?.removeEventListener('abort', interrupt);
      if (problem === undefined) resolve({ stdout, stderr: stderr.text });
      else reject(refusal(program, problem, stderr.text));
    };
    const giveUp = (problem: string): void => {
      end();
      child.stdout.destroy();
      child.stderr.destroy();
      settle(problem);
    };
    const timer = setTimeout(
      giveUp,
      timeoutMs,
      `did not end in ${timeoutMs / 1000} s. TSSH_INVENTORY_TIMEOUT can allow more`,
    );
    const interrupt = (): void => {
      reject(new Error('The inventory was not read to its end.'));
      giveUp('was interrupted');
    };
    program.stop?.addEventListener('abort', interrupt);
    process.on('exit', end);
    child.stderr.on('data', stderr.append);
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      stdout += text;
      if (stdout.length > LIMITS.fileBytes)
        giveUp(`printed more than the limit of ${formatBytes(LIMITS.fileBytes)}`);
    });
    child.once('error', (error) => settle(`cannot be run: ${systemReason(error)}. Check its #! line`));
    child.once('close', (code, signal) =>
      settle(code === 0 ? undefined : `ended with ${signal ?? `exit ${String(code)}`}`),
    );
  });
}

function configuredTimeoutMs(): number {
  const given = process.env['TSSH_INVENTORY_TIMEOUT'];
  if (!given) return TIMEOUT_MS;
  const { data } = duration.safeParse(given);
  if (data) return data;
  throw new InputError('usage', {
    message: `TSSH_INVENTORY_TIMEOUT must be a duration such as 2m, not ${JSON.stringify(given)}.`,
  });
}

const refusal = ({ shownAs }: Executable, problem: string, stderr: string): InputError =>
  new InputError('inventory', {
    message: `${shownAs} ${problem}.${stderr.trim() && ` It said:\n${stderr.trimEnd()}`}`,
  });
