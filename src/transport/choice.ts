import { existsSync, readFileSync } from 'node:fs';
import { listAgentBlobs } from './agent-blobs.js';
import { keywordBeyondSsh2 } from './algorithms.js';
import { endpointOf } from './endpoint.js';
import { identityFilesOf } from './identity-files.js';
import { envelopeOf, wireStrings } from './key-envelope.js';
import { hostKeyOf } from './known-hosts/host-key.js';
import type { KnownHosts } from './known-hosts/index.js';
import { agentSocketOf, hasKerberosTicket } from './local-account.js';
import { oncePerKey } from './once-per-key.js';
import type { Login, TransportName } from './transport.js';

export interface TransportChoice {
  readonly name: TransportName;
  /** Why openssh was chosen, if the inventory does not ask for it. */
  readonly because?: string;
}

export type Chooser = (login: Login) => Promise<TransportChoice>;

const isCertificate = (blob: Buffer): boolean => hostKeyOf(blob).type.includes('-cert-');
const isFido = (blob: Buffer | undefined): boolean =>
  blob !== undefined && hostKeyOf(blob).type.startsWith('sk-');

/**
 * Chooses the transport for a login: ssh2, unless the host needs something that only the ssh program
 * supports. `ssh -G` lists key files whether or not they exist, so the files themselves are examined.
 */
export function createChooser(knownHosts: KnownHosts): Chooser {
  const exists = oncePerKey(existsSync);
  const publicKeyIn = oncePerKey(readPublicKey);
  const agentAt = oncePerKey(listAgentBlobs);

  async function reasonForOpenssh(login: Login): Promise<string | undefined> {
    const { ssh } = login;
    if (ssh?.beyondSsh2) return `the SSH configuration sets ${ssh.beyondSsh2}`;
    const unmet = keywordBeyondSsh2(ssh?.algorithms);
    if (unmet) return `ssh2 has none of the ${unmet} of the SSH configuration`;
    // If the inventory names a key or a password, other keys and certificates do not affect the choice.
    const isNamed = login.identityFile !== undefined || login.password !== undefined;
    const { chosen, usual } = identityFilesOf(login);
    const files = isNamed ? chosen : [...chosen, ...usual];
    const certificate = [...(ssh?.certificateFiles ?? []), ...files.map((file) => `${file}-cert.pub`)].find(
      exists,
    );
    if (certificate) return `${certificate} is a certificate`;
    const fido = files.find((file) => isFido(publicKeyIn(file)));
    if (fido) return `${fido} is a FIDO key`;

    const agentKeys = await agentAt(agentSocketOf(login));
    const counts = (blob: Buffer): boolean =>
      !(isNamed || ssh?.identitiesOnly) || files.some((file) => certifies(blob, publicKeyIn(file)));
    if (agentKeys.some((blob) => isCertificate(blob) && counts(blob)))
      return 'the SSH agent holds a certificate';
    if (agentKeys.some((blob) => isFido(blob) && counts(blob))) return 'the SSH agent holds a FIDO key';
    if (!isNamed && ssh?.gssapi && hasKerberosTicket()) return 'GSSAPI is on and there is a Kerberos ticket';

    // Ignore an unreadable known_hosts file here. The transport reports it.
    const policy = await knownHosts(login, endpointOf(login)).catch(() => undefined);
    const authority = policy?.onlyAuthority();
    return (
      authority &&
      `only the certificate authority at ${authority.file}:${authority.line} vouches for the host`
    );
  }

  return async (login) => {
    if (login.transport) return { name: login.transport };
    const because = await reasonForOpenssh(login);
    return because === undefined ? { name: 'ssh2' } : { name: 'openssh', because };
  };
}

/** Whether `certificate` is for `key`. A certificate contains all of its key's fields except the type. */
function certifies(certificate: Buffer, key: Buffer | undefined): boolean {
  const [type] = key ? wireStrings(key, 1) : [];
  return key !== undefined && type !== undefined && certificate.includes(key.subarray(4 + type.length));
}

function readPublicKey(path: string): Buffer | undefined {
  try {
    const text = readFileSync(path, 'utf8');
    const listed = /^\S+ (AAAA\S+)/.exec(text)?.[1];
    return listed === undefined ? envelopeOf(text)?.publicKey : Buffer.from(listed, 'base64');
  } catch {
    return undefined;
  }
}
