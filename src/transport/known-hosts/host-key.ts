import { createHash } from 'node:crypto';

/** A public key as known_hosts writes it. */
export interface HostKey {
  readonly type: string;
  readonly base64: string;
}

/** Parses a public key in SSH wire format, which starts with the length and the name of its type. */
export function hostKeyOf(blob: Buffer): HostKey {
  const typeLength = blob.length < 4 ? 0 : blob.readUInt32BE(0);
  return { type: blob.toString('latin1', 4, 4 + typeLength), base64: blob.toString('base64') };
}

/** Returns the key's fingerprint as `ssh-keygen -l` prints it. */
export function fingerprint(key: HostKey): string {
  const digest = createHash('sha256').update(key.base64, 'base64').digest('base64');
  return `SHA256:${digest.replace(/=+$/, '')}`;
}
