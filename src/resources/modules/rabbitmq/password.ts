// RabbitMQ stores four bytes of salt, followed by the digest of that salt and the password, in base64.
import { createHash, randomBytes } from 'node:crypto';
import type { User } from './client.js';

export type StoredPassword = Pick<User, 'password_hash' | 'hashing_algorithm'>;

const SALT_BYTES = 4;

const salted = (digest: string, salt: Buffer, password: string): string =>
  Buffer.concat([salt, createHash(digest).update(salt).update(password).digest()]).toString('base64');

/** An empty password stands for none, with which no password logs in. */
export const hashPassword = (password: string): StoredPassword => ({
  password_hash: password && salted('sha512', randomBytes(SALT_BYTES), password),
  hashing_algorithm: 'rabbit_password_hashing_sha512',
});

export function isPassword(password: string, stored: StoredPassword): boolean {
  if (password === '') return stored.password_hash === '';
  const digest = /^rabbit_password_hashing_(md5|sha256|sha512)$/.exec(stored.hashing_algorithm ?? '')?.[1];
  const salt = Buffer.from(stored.password_hash, 'base64').subarray(0, SALT_BYTES);
  return digest !== undefined && salted(digest, salt, password) === stored.password_hash;
}
