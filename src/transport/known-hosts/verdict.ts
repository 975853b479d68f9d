import { DEFAULT_PORT, type Endpoint } from '../endpoint.js';
import type { EntryIndex } from './entry-index.js';
import type { KnownHostsEntry } from './entry.js';
import type { HostKey } from './host-key.js';

export type KeyVerdict =
  | { readonly kind: 'trusted' }
  | { readonly kind: 'unknown' }
  | { readonly kind: 'revoked'; readonly entry: KnownHostsEntry }
  | { readonly kind: 'changed'; readonly known: readonly [KnownHostsEntry, ...KnownHostsEntry[]] };

/** The name under which known_hosts lists an endpoint. */
export function listedName({ host, port }: Endpoint): string {
  return (port === DEFAULT_PORT ? host : `[${host}]:${port}`).toLowerCase();
}

/** Decides whether `key` is trusted for `endpoint`, by the same rules as OpenSSH. */
export function judge(indexes: readonly EntryIndex[], endpoint: Endpoint, key: HostKey): KeyVerdict {
  const name = listedName(endpoint);
  const listed = judgeListed(indexes, name, key);
  if (listed) return listed;

  const [first, ...others] = indexes.flatMap((index) => index.all(name)).filter((entry) => !entry.revoked);
  if (first) return { kind: 'changed', known: [first, ...others] };

  // If there is no `[host]:port` entry, fall back to an entry for the bare host name.
  return judgeListed(indexes, listedName({ ...endpoint, port: DEFAULT_PORT }), key) ?? { kind: 'unknown' };
}

function judgeListed(indexes: readonly EntryIndex[], name: string, key: HostKey): KeyVerdict | undefined {
  const entries = indexes.flatMap((index) => index.withKey(name, key));
  const revocation = entries.find((entry) => entry.revoked);
  if (revocation) return { kind: 'revoked', entry: revocation };
  return entries.length > 0 ? { kind: 'trusted' } : undefined;
}
