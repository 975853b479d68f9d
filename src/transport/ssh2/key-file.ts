import { createPrivateKey } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import ssh2, { type ParsedKey } from 'ssh2';
import { isMissingFile, systemReason } from '../system-error.js';

export type KeyFile =
  | { readonly kind: 'usable'; readonly path: string; readonly key: ParsedKey }
  | {
      readonly kind: 'missing' | 'unusable';
      readonly path: string;
      /** Follows the path in a sentence, and says what to do. */
      readonly problem: string;
      /** Bytes that contain the public key, if that can be told without the private one. */
      readonly publicHalf?: Buffer;
    };

export async function readKeyFile(path: string): Promise<KeyFile> {
  let text: string;
  try {
    text = await readFile(path, 'utf8');
  } catch (error) {
    return {
      kind: isMissingFile(error) ? 'missing' : 'unusable',
      path,
      problem: `cannot be read (${systemReason(error)}): check its path and permissions`,
    };
  }
  const key = parse(text) ?? parse(fromPkcs8(text));
  if (key?.isPrivateKey()) return { kind: 'usable', path, key };

  const publicHalf = key?.getPublicSSH() ?? openSshEnvelope(text) ?? (await readPublicKey(`${path}.pub`));
  return {
    kind: 'unusable',
    path,
    problem: key ? 'is a public key: name the private one' : diagnose(text),
    publicHalf,
  };
}

function parse(text: string): ParsedKey | undefined {
  try {
    // Despite its type, the parser answers undefined for an empty key list, and throws on some damage.
    const key = ssh2.utils.parseKey(text) as ParsedKey | Error | undefined;
    return key instanceof Error ? undefined : key;
  } catch {
    return undefined;
  }
}

/** ssh2 reads RSA and ECDSA keys only in their older PEM forms. */
function fromPkcs8(text: string): string {
  if (!text.includes('BEGIN PRIVATE KEY')) return '';
  try {
    const key = createPrivateKey(text);
    return key.export({ format: 'pem', type: key.asymmetricKeyType === 'rsa' ? 'pkcs1' : 'sec1' }).toString();
  } catch {
    return '';
  }
}

/** OpenSSH's own format keeps the cipher's name and the public key outside the encrypted part. */
function openSshEnvelope(text: string): Buffer | undefined {
  const body = /-----BEGIN OPENSSH PRIVATE KEY-----([^-]+)-----END/.exec(text)?.[1];
  return body === undefined ? undefined : Buffer.from(body, 'base64');
}

async function readPublicKey(path: string): Promise<Buffer | undefined> {
  return parse(await readFile(path, 'utf8').catch(() => ''))?.getPublicSSH();
}

function diagnose(text: string): string {
  const encrypted = text.includes('ENCRYPTED') || openSshEnvelope(text)?.includes('bcrypt');
  return encrypted
    ? 'is encrypted: load it into the SSH agent with ssh-add'
    : 'is not a private key that tssh can read: use an Ed25519, ECDSA or RSA key made by ssh-keygen';
}
