// The calls of openssl.sh. A file that may hold a private key is read only through these, never with `host.read`.
import { createPublicKey, X509Certificate, type KeyObject } from 'node:crypto';
import type { Host } from '../../../platform/api/host.js';
import type { Command, CommandOutput } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { stripComments } from '../../../platform/shell/strip-comments.js';
import script from './openssl.sh';

const FUNCTIONS = stripComments(script);

/** The script's exit status for a file that is not there. */
const MISSING = 66;
const NO_PROGRAM = 127;

/** Room for a system's whole bundle of authorities. */
const MOST_BYTES = 2 ** 20;

export const DAY_MS = 86_400_000;

/** Values travel in variables, so that no passphrase is in an argument list. */
export const call = (name: string, env: Record<string, string>): Command => ({
  command: `${FUNCTIONS}\n${name}`,
  env,
  stdoutLimit: MOST_BYTES,
});

/** The end of what OpenSSL said, without its progress dots and source positions. */
export const complaint = ({ stderr }: CommandOutput): string =>
  stderr
    .replace(/^[.+*-]+\n/gm, '')
    .replace(/^[\dA-F]+:error:[\dA-F]+:[^:]*:[^:]*:([^:]*):[^:]*:\d+:/gm, '$1 ')
    .trim()
    .slice(-1000);

/** The certificates in PEM text. `what` names the text in the error for a damaged one. */
export function parseCertificates(text: string, what: string): X509Certificate[] {
  const blocks = text.match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g) ?? [];
  try {
    return blocks.map((block) => new X509Certificate(block));
  } catch {
    throw new HostError(`${what} holds a damaged certificate.`);
  }
}

/** The certificates in a file, or undefined if there is no such file. */
export async function certificatesIn(
  host: Pick<Host, 'inspect'>,
  file: string,
): Promise<X509Certificate[] | undefined> {
  const output = await host.inspect(call('certificates', { file }));
  if (output.exitCode === MISSING) return undefined;
  if (output.exitCode !== 0) throw new HostError(`Cannot read ${file}: ${complaint(output)}`);
  return parseCertificates(output.stdout, file);
}

export const holdsPrivateKey = async (host: Host, file: string): Promise<boolean> =>
  (await host.inspect(call('holds_private_key', { file }))).exitCode === 0;

export interface KeyFile {
  readonly kind: 'private_key' | 'public_key' | 'csr';
  readonly file: string;
  readonly passphrase?: string;
}

/** The public key in a file, or the reason why there is none, to follow the file's name. */
export async function publicKeyIn(
  host: Pick<Host, 'inspect'>,
  { kind, file, passphrase = '' }: KeyFile,
): Promise<KeyObject | string> {
  const { exitCode, stdout } = await host.inspect(call('public_key', { kind, file, passphrase }));
  if (exitCode === 0) return createPublicKey(stdout);
  if (exitCode === MISSING) return 'does not exist, or this login cannot reach it';
  if (exitCode === NO_PROGRAM) return 'cannot be read, because its host has no "openssl"';
  const what = { private_key: 'private key', public_key: 'public key', csr: 'certificate request' }[kind];
  const opened = kind !== 'private_key' ? '' : passphrase ? ' with this passphrase' : ' without a passphrase';
  return `is no ${what} that this login can read${opened}`;
}

export const expiryOf = ({ validTo }: X509Certificate): Date => new Date(validTo);

export const dayOf = (date: Date): string => date.toISOString().slice(0, 10);

/** By the controller's clock, which is the same for all hosts. */
export const daysLeft = (certificate: X509Certificate): number =>
  (expiryOf(certificate).getTime() - Date.now()) / DAY_MS;
