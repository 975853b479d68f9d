// Decrypts Ansible Vault's format 1.1 and 1.2: PBKDF2, AES-256 in counter mode, and an HMAC of the ciphertext.
import { spawnSync } from 'node:child_process';
import { createDecipheriv, createHmac, pbkdf2Sync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { localPath } from '../../input/local-path.js';
import { InputError, type Origin } from '../../input/problem.js';
import { systemReason } from '../../input/system-error.js';
import { Secret, type Secrets } from '../../secrets/index.js';

const VARIABLE = 'ANSIBLE_VAULT_PASSWORD_FILE';
const HEADER = /^\s*\$ANSIBLE_VAULT;1\.[12];AES256(?:;\S*)?\s/;
const ITERATIONS = 10_000;
const SCRIPT_TIMEOUT_MS = 120_000;

export const isVault = (text: string): boolean => text.startsWith('$ANSIBLE_VAULT;');

/** The password, or why there is none. It is read once a run, because a script may ask a person for it. */
const passwords = new WeakMap<Secrets, Buffer | string>();

function readPassword(): Buffer | string {
  const given = process.env[VARIABLE];
  if (!given) return `set ${VARIABLE} to the file that holds its password`;
  const path = localPath(given, process.cwd());
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    return `${given}, which ${VARIABLE} names, cannot be read: ${systemReason(error)}`;
  }
  if (/^(?:#!|.ELF)/.test(bytes.toString('latin1', 0, 4))) {
    const ran = spawnSync(path, { stdio: ['inherit', 'pipe', 'inherit'], timeout: SCRIPT_TIMEOUT_MS });
    const reason = ran.error ? systemReason(ran.error) : `exit ${String(ran.status)}`;
    if (ran.status !== 0) return `the program ${given}, which ${VARIABLE} names, failed: ${reason}`;
    bytes = ran.stdout;
  }
  return Buffer.from(bytes.toString('latin1').replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, ''), 'latin1');
}

export function decrypt(text: string, at: Origin, secrets: Secrets): Buffer {
  const fail = (reason: string): never => {
    throw new InputError('secret', { message: `this Ansible Vault cannot be opened: ${reason}.`, at });
  };
  const hex = text.replace(HEADER, '').replace(/\s/g, '');
  const [salt, mac, ciphertext] = Buffer.from(hex, 'hex')
    .toString()
    .split('\n')
    .map((part) => Buffer.from(part, 'hex'));
  if (!HEADER.test(text) || !salt || !mac || !ciphertext) return fail('it is not what ansible-vault writes');
  const password = passwords.get(secrets) ?? readPassword();
  passwords.set(secrets, password);
  if (typeof password === 'string') return fail(password);

  const keys = pbkdf2Sync(password, salt, ITERATIONS, 80, 'sha256');
  if (!createHmac('sha256', keys.subarray(32, 64)).update(ciphertext).digest().equals(mac))
    fail(`the password in ${VARIABLE} is wrong, or the text was changed`);
  const padded = createDecipheriv('aes-256-ctr', keys.subarray(0, 32), keys.subarray(64)).update(ciphertext);
  return padded.subarray(0, padded.length - (padded.at(-1) ?? 0));
}

/** A `!vault` value. It is decrypted when it is first read. */
export function vaultValue(text: string, at: Origin, secrets: Secrets): Secret {
  let plain: string | undefined;
  secrets.areAny = true;
  return new Secret(() => {
    if (plain === undefined) secrets.learn((plain = decrypt(text, at, secrets).toString()));
    return plain;
  });
}
