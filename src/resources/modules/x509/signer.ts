// Who signs a certificate: its own key, an authority on its host, or one on another host of the inventory.
import { randomBytes, type KeyObject, type X509Certificate } from 'node:crypto';
import type { Host } from '../../../platform/api/host.js';
import type { Command, CommandOutput } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { beginReadingOtherHost, MissingOnOtherHost } from '../../files/source/other-host.js';
import { call, certificatesIn, dayOf, daysLeft, expiryOf, publicKeyIn } from './openssl.js';

export interface Signer {
  readonly key: string;
  readonly passphrase: string | undefined;
  /** The authority's certificate. Without it, the certificate is self-signed. */
  readonly certificate: string | undefined;
  /** The host that has those files, if the step names one. */
  readonly server:
    { readonly name: string; readonly inspect: (command: Command) => Promise<CommandOutput> } | undefined;
}

/** The signer's host, unless that is the step's own. */
export const remoteOf = ({ server }: Signer, host: Host): Signer['server'] =>
  server?.name === host.facts['id'] ? undefined : server;

/** The authority's certificate, or undefined for a self-signed one. Throws if it could not sign one that is accepted. */
export async function authorityOf(signer: Signer, host: Host): Promise<X509Certificate | undefined> {
  if (signer.certificate === undefined) return undefined;
  const remote = remoteOf(signer, host);
  if (remote) beginReadingOtherHost(host);
  const [authority] = (await certificatesIn(remote ?? host, signer.certificate)) ?? [];
  const where = `${signer.certificate}${remote ? ` on ${remote.name}` : ''}`;
  if (!authority) {
    const missing = `There is no certificate in ${where}. Require the step that makes it.`;
    throw remote ? new MissingOnOtherHost(missing) : new HostError(missing);
  }
  if (!authority.ca)
    throw new HostError(
      `${where} may not sign certificates. It needs "basicConstraints: CA:true", and "keyCertSign" in any "keyUsage".`,
    );
  if (daysLeft(authority) <= 0)
    throw new HostError(`${where} expired on ${dayOf(expiryOf(authority))}. Renew it first.`);
  return authority;
}

/** Throws unless the signing key is the authority's, so that a dry run promises no certificate that cannot be signed. */
export async function requireKeyOf(authority: X509Certificate, signer: Signer, host: Host): Promise<void> {
  const remote = remoteOf(signer, host);
  const { key: file, passphrase } = signer;
  const key = await publicKeyIn(remote ?? host, { kind: 'private_key', file, passphrase });
  if (typeof key !== 'string' && key.equals(authority.publicKey)) return;
  const flaw = typeof key === 'string' ? key : `is not the key of ${signer.certificate ?? ''}`;
  throw remote
    ? new MissingOnOtherHost(`${file} on ${remote.name} ${flaw}.`)
    : new HostError(`${file} ${flaw}.`);
}

export interface Order {
  readonly subject: string;
  readonly config: string;
  readonly days: number;
  readonly digest: string;
}

/** The command that prints a new certificate. Of the requesting host it takes the public key alone, encoded anew. */
export const signing = (
  { key, passphrase = '', certificate = '' }: Signer,
  order: Order,
  publicKey: KeyObject,
): Command =>
  call('sign', {
    ...order,
    days: String(order.days),
    key,
    passphrase,
    issuer: certificate,
    public: publicKey.export({ type: 'spki', format: 'pem' }).toString(),
    // A random serial number needs no counter on the authority, so signing changes nothing there.
    serial: `0x${randomBytes(19).toString('hex')}`,
  });
