import { type KnownHostsEntry, listsHost } from './entry.js';
import type { HostKey } from './host-key.js';

/**
 * An index of known_hosts entries. A hashed host name cannot be looked up, only tested against each line. So
 * the usual query, whether a key is listed for a host, first narrows the lines by the key.
 */
export class EntryIndex {
  readonly #byKey = new Map<string, KnownHostsEntry[]>();
  readonly #byName = new Map<string, KnownHostsEntry[]>();
  readonly #patterns: KnownHostsEntry[] = [];
  readonly #hashed: KnownHostsEntry[] = [];
  readonly #authorities: KnownHostsEntry[] = [];

  constructor(entries: readonly KnownHostsEntry[]) {
    for (const entry of entries) this.add(entry);
  }

  add(entry: KnownHostsEntry): void {
    if (entry.authority) {
      this.#authorities.push(entry);
      return;
    }
    if (entry.hosts.kind === 'names') {
      for (const name of entry.hosts.names) append(this.#byName, name, entry);
      return;
    }
    append(this.#byKey, entry.key.base64, entry);
    (entry.hosts.kind === 'hashed' ? this.#hashed : this.#patterns).push(entry);
  }

  withKey(name: string, key: HostKey): KnownHostsEntry[] {
    const named = (this.#byName.get(name) ?? []).filter((entry) => entry.key.base64 === key.base64);
    return [...named, ...listing(this.#byKey.get(key.base64) ?? [], name)];
  }

  authorities(name: string): KnownHostsEntry[] {
    return listing(this.#authorities, name);
  }

  unhashed(name: string): KnownHostsEntry[] {
    return [...(this.#byName.get(name) ?? []), ...listing(this.#patterns, name)];
  }

  /** Returns all entries for `name`. It is slow: each hashed line costs one HMAC. */
  all(name: string): KnownHostsEntry[] {
    return [...this.unhashed(name), ...listing(this.#hashed, name)];
  }
}

function listing(entries: readonly KnownHostsEntry[], name: string): KnownHostsEntry[] {
  return entries.filter((entry) => listsHost(entry.hosts, name));
}

function append(groups: Map<string, KnownHostsEntry[]>, key: string, entry: KnownHostsEntry): void {
  const group = groups.get(key);
  if (group) group.push(entry);
  else groups.set(key, [entry]);
}
