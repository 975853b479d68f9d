import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { systemReason } from '../input/system-error.js';
import { SecretUnavailable } from '../input/secret.js';

export interface AgeIdentities {
  /** The file or environment variable that the keys came from, for messages. */
  readonly place: string;
  readonly keys: readonly string[];
}

export function ageKeyFile(): string {
  const { TSSH_AGE_KEY_FILE: named, XDG_CONFIG_HOME: config } = process.env;
  return resolve(named || join(config || join(homedir(), '.config'), 'tssh', 'age.key'));
}

/** Reads the private keys from TSSH_AGE_KEY, or else from the key file. Throws SecretUnavailable. */
export function readAgeIdentities(): AgeIdentities {
  const given = process.env['TSSH_AGE_KEY'];
  const place = given ? 'TSSH_AGE_KEY' : ageKeyFile();
  const keys = (given || readKeyFile(place)).match(/^[ \t]*AGE-SECRET-KEY-\S+/gm)?.map((key) => key.trim());
  if (!keys) throw new SecretUnavailable(`${place} holds no line that begins with AGE-SECRET-KEY-`);
  return { place, keys };
}

function readKeyFile(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new SecretUnavailable(
      `the age key ${path} cannot be read: ${systemReason(error)}. Put your key there, or set TSSH_AGE_KEY_FILE or TSSH_AGE_KEY`,
    );
  }
}
