import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { armor, Encrypter, generateIdentity, identityToRecipient } from 'age-encryption';
import { InputError } from '../input/problem.js';
import { systemReason } from '../input/system-error.js';
import { readAgeIdentities } from './age-identities.js';
import { decryptNow } from './age-worker.js';
import { SecretUnavailable } from '../input/secret.js';

const refusal = (message: string): InputError => new InputError('secret', { message });

/** Writes a new key file as age-keygen does, and returns the public key. It never replaces a file. */
export async function makeKeyFile(path: string): Promise<string> {
  if (existsSync(path)) {
    const own = /^# public key: (\S+)/m.exec(readFileSync(path, 'utf8'))?.[1];
    throw refusal(`${path} exists, and is left as it is.${own ? ` Its public key is ${own}` : ''}`);
  }
  const identity = await generateIdentity();
  const recipient = await identityToRecipient(identity);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const text = `# created: ${new Date().toISOString()}\n# public key: ${recipient}\n${identity}\n`;
    writeFileSync(path, text, { flag: 'wx', mode: 0o600 });
  } catch (error) {
    throw refusal(`${path} cannot be written: ${systemReason(error)}.`);
  }
  return recipient;
}

/** Reads a file with one public key a line, as `age -R` does. */
export function readRecipients(path: string): string[] {
  let lines: string[];
  try {
    lines = readFileSync(path, 'utf8').split('\n');
  } catch (error) {
    throw refusal(`${path} cannot be read: ${systemReason(error)}.`);
  }
  const recipients = lines.map((line) => line.replace(/#.*/, '').trim()).filter(Boolean);
  if (recipients.length === 0) throw refusal(`${path} lists no recipient.`);
  return recipients;
}

/** Returns the public keys of the user's own private keys. */
export async function ownRecipients(): Promise<string[]> {
  const { place, keys } = withMessagePrefix('There is no recipient, and ', readAgeIdentities);
  return Promise.all(keys.map(async (key) => identityToRecipient(key))).catch(() => {
    throw refusal(`A key in ${place} is damaged.`);
  });
}

/** Encrypts `plain` for the recipients, and returns it as ASCII-armored text. */
export async function encrypt(plain: Uint8Array, recipients: readonly string[]): Promise<string> {
  const encrypter = new Encrypter();
  for (const recipient of new Set(recipients)) {
    try {
      encrypter.addRecipient(recipient);
    } catch {
      const shown = recipient.startsWith('AGE-SECRET-') ? 'A private key' : JSON.stringify(recipient);
      throw refusal(`${shown} is not a recipient. That is a public key of age, which begins with age1.`);
    }
  }
  return armor.encode(await encrypter.encrypt(plain));
}

export const decrypt = (encrypted: Buffer): Uint8Array =>
  withMessagePrefix('Cannot decrypt: ', () => decryptNow(encrypted, readAgeIdentities()));

function withMessagePrefix<Result>(start: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof SecretUnavailable ? refusal(`${start}${error.message}.`) : error;
  }
}
