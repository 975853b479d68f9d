// Passwords are hashed and compared on the controller, so that none reaches the host or the server's log.
import { createHash, createHmac, pbkdf2, randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { saslprep } from '@mongodb-js/saslprep';
import { HostError } from '../../../platform/api/probe.js';

export type Method = 'md5' | 'scram-sha-256';

const MD5 = /^md5[\da-f]{32}$/;
const SCRAM = /^SCRAM-SHA-256\$(\d+):([\w+/=]+)\$[\w+/=]+:[\w+/=]+$/;

/** The host chooses the number of iterations, and must not be able to keep the controller busy with it. */
const MOST_ITERATIONS = 1_000_000;

const isHash = (password: string): boolean => MD5.test(password) || SCRAM.test(password);

const md5 = (password: string, role: string): string =>
  `md5${createHash('md5').update(password).update(role).digest('hex')}`;

/** PostgreSQL normalizes a password by SASLprep, and takes one that SASLprep refuses as it is. */
function normalized(password: string): string {
  try {
    return saslprep(password) || password;
  } catch {
    return password;
  }
}

/** The stored form of RFC 5803. */
async function scram(password: string, salt: Buffer, iterations: number): Promise<string> {
  if (iterations > MOST_ITERATIONS)
    throw new HostError(
      `The server hashes this password ${iterations} times, and tssh at most ${MOST_ITERATIONS} times. Give "password" as a hash.`,
    );
  const salted = await promisify(pbkdf2)(normalized(password), salt, iterations, 32, 'sha256');
  const key = (name: string): Buffer => createHmac('sha256', salted).update(name).digest();
  const stored = createHash('sha256').update(key('Client Key')).digest('base64');
  return `SCRAM-SHA-256$${iterations}:${salt.toString('base64')}$${stored}:${key('Server Key').toString('base64')}`;
}

/** Whether `stored` is a hash of the password, and by `method` if one is given. */
export async function matches(
  password: string,
  role: string,
  stored: string | null,
  method?: Method,
): Promise<boolean> {
  if (stored === null || isHash(password)) return stored === password;
  const [, iterations, salt] = SCRAM.exec(stored) ?? [];
  if (salt === undefined) return method !== 'scram-sha-256' && stored === md5(password, role);
  return (
    method !== 'md5' && stored === (await scram(password, Buffer.from(salt, 'base64'), Number(iterations)))
  );
}

export async function hashOf(
  password: string,
  role: string,
  method: Method,
  iterations: number,
): Promise<string> {
  if (isHash(password)) return password;
  return method === 'md5' ? md5(password, role) : scram(password, randomBytes(16), iterations);
}
