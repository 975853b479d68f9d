import { isUtf8 } from 'node:buffer';
import { spawnSync, type SpawnSyncOptionsWithBufferEncoding } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { isatty } from 'node:tty';
import { LIMITS } from '../input/limits.js';
import { localPath } from '../input/local-path.js';
import { systemReason } from '../input/system-error.js';
import { readAgeIdentities } from './age-identities.js';
import { decryptNow } from './age-worker.js';
import { SecretUnavailable, type SecretTag } from '../input/secret.js';

/** Long enough to type a password manager's passphrase. */
const COMMAND_TIMEOUT_MS = 120_000;
const STDERR_SHOWN = 1000;

/** Fetches a secret. It blocks, because templates read values synchronously. Throws SecretUnavailable. */
export function fetchSecret(tag: SecretTag, argument: string, root: string): string {
  const text =
    tag === '!env' ? variable(argument) : textOf(FETCHERS[tag](argument, root)).replace(/\r?\n$/, '');
  // CI systems pass an undefined secret as empty text, which must not become someone's password.
  if (text === '') throw new SecretUnavailable('it is empty');
  return text;
}

const SMALL_FILE_BYTES = 64 * 1024;

/**
 * Whether the secret can be fetched quickly and without side effects: a variable, or a small regular file.
 */
export function isCheapToFetch(tag: SecretTag, argument: string, root: string): boolean {
  if (tag !== '!file') return tag === '!env';
  try {
    const stats = statSync(localPath(argument, root));
    return stats.isFile() && stats.size <= SMALL_FILE_BYTES;
  } catch {
    return false;
  }
}

function variable(name: string): string {
  const text = process.env[name];
  if (text === undefined) throw new SecretUnavailable(`the environment variable ${name} is not set`);
  return text;
}

export function textOf(bytes: Uint8Array): string {
  if (!isUtf8(bytes)) throw new SecretUnavailable('it is not UTF-8 text. Store it as base64');
  return Buffer.from(bytes).toString();
}

/** Runs a program that prints a secret. `title` names it in errors. */
export function outputOf(
  program: string,
  args: readonly string[],
  options: SpawnSyncOptionsWithBufferEncoding,
  title = program,
): Uint8Array {
  const { status, signal, stdout, stderr, error } = spawnSync(program, args, {
    ...options,
    timeout: COMMAND_TIMEOUT_MS,
    maxBuffer: LIMITS.fileBytes,
  });
  if (error && 'code' in error && error.code === 'ETIMEDOUT')
    throw new SecretUnavailable(`${title} did not end in ${COMMAND_TIMEOUT_MS / 1000} s`);
  if (error) throw new SecretUnavailable(`${title} failed: ${systemReason(error)}`);
  if (status === 0) return stdout;
  const said = stderr.toString().trim().slice(-STDERR_SHOWN).replace(/\.$/, '');
  throw new SecretUnavailable(
    `${title} ended with ${signal ?? `exit ${String(status)}`}${said && `: ${said}`}`,
  );
}

const FETCHERS: Record<Exclude<SecretTag, '!env'>, (argument: string, root: string) => Uint8Array> = {
  '!file'(path, root) {
    try {
      return readFileSync(localPath(path, root));
    } catch (error) {
      throw new SecretUnavailable(`${localPath(path, root)} cannot be read: ${systemReason(error)}`);
    }
  },

  '!command'(command, root) {
    // gpg finds the terminal for its prompt through standard input.
    const input = isatty(0) ? 'inherit' : 'ignore';
    return outputOf(command, [], { shell: true, cwd: root, stdio: [input, 'pipe', 'pipe'] }, 'its command');
  },

  '!age': (armored) => decryptNow(armored, readAgeIdentities()),
};
