import { createHmac } from 'node:crypto';
import { wildcard } from '../../input/stars.js';
import { type HostKey, hostKeyOf } from './host-key.js';

/** The first field of a known_hosts line: the hosts to which the line applies. */
type HostList =
  | { readonly kind: 'names'; readonly names: readonly string[] }
  | { readonly kind: 'patterns'; readonly include: readonly RegExp[]; readonly exclude: readonly RegExp[] }
  | { readonly kind: 'hashed'; readonly salt: Buffer; readonly hash: string };

export interface KnownHostsEntry {
  readonly hosts: HostList;
  readonly key: HostKey;
  readonly revoked: boolean;
  /** A `@cert-authority` line. Its key signs host certificates, and does not vouch for a plain host key. */
  readonly authority?: boolean;
  readonly file: string;
  readonly line: number;
}

/** Parses a known_hosts file. Like OpenSSH, it skips lines that it cannot read. */
export function parseEntries(text: string, file: string): KnownHostsEntry[] {
  return text.split('\n').flatMap((content, index) => {
    const fields = content.trim().split(/[ \t]+/);
    const revoked = fields[0] === '@revoked';
    const authority = fields[0] === '@cert-authority';
    const [hosts, type, base64] = revoked || authority ? fields.slice(1) : fields;
    if (hosts === undefined || base64 === undefined || /^[#@]/.test(hosts)) return [];
    const key = hostKeyOf(Buffer.from(base64, 'base64'));
    if (key.type !== type || key.base64 !== base64) return [];
    return [{ hosts: parseHostList(hosts), key, revoked, authority, file, line: index + 1 }];
  });
}

/** Whether a line applies to `name`, which must be in lower case, as `host` or `[host]:port`. */
export function listsHost(hosts: HostList, name: string): boolean {
  switch (hosts.kind) {
    case 'names':
      return hosts.names.includes(name);
    case 'patterns': {
      const matches = (pattern: RegExp): boolean => pattern.test(name);
      return hosts.include.some(matches) && !hosts.exclude.some(matches);
    }
    case 'hashed':
      return createHmac('sha1', hosts.salt).update(name).digest('base64') === hosts.hash;
  }
}

function parseHostList(field: string): HostList {
  if (field.startsWith('|1|')) {
    const [salt = '', hash = ''] = field.slice('|1|'.length).split('|');
    return { kind: 'hashed', salt: Buffer.from(salt, 'base64'), hash };
  }
  const names = field.toLowerCase().split(',');
  if (!/[*?!]/.test(field)) return { kind: 'names', names };
  return {
    kind: 'patterns',
    include: names.filter((name) => !name.startsWith('!')).map(wildcard),
    exclude: names.filter((name) => name.startsWith('!')).map((name) => wildcard(name.slice(1))),
  };
}
