import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createTransports } from '../../src/transport/index.js';
import { writeFiles } from '../support/folder.js';
import { isolateFromTester, loginOf } from './session.js';

isolateFromTester();

const wire = (...fields: string[]) =>
  Buffer.concat(fields.flatMap((field) => [Buffer.from([0, 0, 0, field.length]), Buffer.from(field)]));

/** The unencrypted part of a key file, which is all that tells its kind. */
function keyFile(type: string) {
  const body = [
    Buffer.from('openssh-key-v1\0'),
    wire('none', 'none', ''),
    Buffer.from([0, 0, 0, 1]),
    wire(wire(type, 'k').toString()),
  ];
  return `-----BEGIN OPENSSH PRIVATE KEY-----\n${Buffer.concat(body).toString('base64')}\n-----END OPENSSH PRIVATE KEY-----\n`;
}

const FIDO = { '.ssh/id_ed25519_sk': keyFile('sk-ssh-ed25519@openssh.com') };

test.each([
  ['nothing', {}, {}, undefined],
  ['an ordinary key', { '.ssh/id_ed25519': keyFile('ssh-ed25519') }, {}, undefined],
  ['a FIDO key', FIDO, {}, /id_ed25519_sk is a FIDO key/],
  ['a FIDO key, but a password', FIDO, { password: 'x' }, undefined],
  ['a FIDO key, but transport: ssh2', FIDO, { transport: 'ssh2' }, undefined],
  ['a FIDO key for other hosts', FIDO, { ssh: { identityFiles: [] } }, undefined],
  ['GSSAPI without a ticket', {}, { ssh: { gssapi: true } }, undefined],
  ['a ticket without GSSAPI', { ticket: '' }, {}, undefined],
  ['GSSAPI and a ticket', { ticket: '' }, { ssh: { gssapi: true } }, /Kerberos ticket/],
  ['a CertificateFile that is not there', {}, { ssh: { certificateFiles: ['/nowhere'] } }, undefined],
])('with %s', async (_case, files, more, because) => {
  writeFiles(process.env.HOME!, files);
  vi.stubEnv('KRB5CCNAME', `FILE:${join(process.env.HOME!, 'ticket')}`);
  expect(await createTransports().choose(loginOf({ host: 'localhost' } as never, more as never))).toEqual(
    because ? { name: 'openssh', because: expect.stringMatching(because) } : { name: 'ssh2' },
  );
});
