import { createPrivateKey, sign, type KeyObject } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import ssh2, { type ParsedKey } from 'ssh2';
import { MAX_PROMPTS } from '../answers.js';
import { envelopeOf } from '../key-envelope.js';
import type { OperatorPrompts } from '../operator.js';
import { isMissingFile, systemReason } from '../../input/system-error.js';

export type KeyFile =
  | { readonly kind: 'usable'; readonly path: string; readonly key: ParsedKey }
  | {
      readonly kind: 'missing' | 'unusable';
      readonly path: string;
      /** What is wrong and what to do, worded to follow "The key file PATH". */
      readonly problem: string;
      /** The public key, if it can be read without the private key. */
      readonly publicHalf?: ParsedKey;
      /** Set for an encrypted key. Only the first call asks for the passphrase and decrypts. */
      readonly unlock?: (operator: OperatorPrompts) => Promise<ParsedKey | undefined>;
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
  const key = parseFile(text);
  if (key?.isPrivateKey()) return { kind: 'usable', path, key: decodingOnce(key) };
  if (key)
    return { kind: 'unusable', path, problem: 'is a public key: name the private one', publicHalf: key };

  const envelope = envelopeOf(text);
  const publicHalf = parse(envelope?.publicKey ?? (await readFile(`${path}.pub`).catch(() => '')));
  // If ssh2 cannot parse the envelope's public key, this is a FIDO key, and no passphrase would help.
  if (envelope ? !envelope.encrypted || !publicHalf : !text.includes('ENCRYPTED')) {
    const problem =
      'is not a private key that the ssh2 transport can read: use an Ed25519, ECDSA or RSA key made by ssh-keygen, or set transport: openssh';
    return { kind: 'unusable', path, problem, publicHalf };
  }
  let unlocked: Promise<ParsedKey | undefined> | undefined;
  return {
    kind: 'unusable',
    path,
    problem: 'is encrypted: load it into the SSH agent with ssh-add, or run tssh on a terminal',
    publicHalf,
    unlock: (operator) => (unlocked ??= unlock(path, text, operator)),
  };
}

/** ssh2 decodes the private key for each signature, which takes several times as long as signing with Ed25519. */
function decodingOnce(key: ParsedKey): ParsedKey {
  if (key.type !== 'ssh-ed25519') return key;
  let decoded: KeyObject | undefined;
  return Object.assign(key, {
    sign: (data: Buffer) => sign(null, data, (decoded ??= createPrivateKey(key.getPrivatePEM()))),
  });
}

async function unlock(path: string, text: string, operator: OperatorPrompts): Promise<ParsedKey | undefined> {
  let passphrase: string | undefined;
  for (let typed = 0; typed < MAX_PROMPTS; typed++) {
    passphrase = await operator.passphrase(path, passphrase);
    if (passphrase === undefined) break;
    const key = parseFile(text, passphrase);
    if (key) return key;
  }
  return undefined;
}

const parseFile = (text: string, passphrase?: string): ParsedKey | undefined =>
  parse(text, passphrase) ?? parse(fromPkcs8(text, passphrase));

function parse(text: string | Buffer, passphrase?: string): ParsedKey | undefined {
  try {
    // Despite its type, `parseKey` returns undefined for an empty key list, and throws for some damaged keys.
    const key = ssh2.utils.parseKey(text, passphrase) as ParsedKey | Error | undefined;
    return key instanceof Error ? undefined : key;
  } catch {
    return undefined;
  }
}

/** Converts a PKCS#8 key to the older PEM format, since ssh2 cannot read RSA and ECDSA keys in PKCS#8. */
function fromPkcs8(text: string, passphrase: string | undefined): string {
  if (!text.includes(passphrase === undefined ? 'BEGIN PRIVATE KEY' : 'BEGIN ENCRYPTED PRIVATE KEY'))
    return '';
  try {
    const key = createPrivateKey({ key: text, passphrase });
    return key.export({ format: 'pem', type: key.asymmetricKeyType === 'rsa' ? 'pkcs1' : 'sec1' }).toString();
  } catch {
    return '';
  }
}
