import type { Group, User } from '../../api/accounts.js';
import { HostError, type Probe } from '../../api/probe.js';
import { callWith } from '../files/file-probes.js';

function accountProbe<Account>(
  table: string,
  read: (columns: readonly string[]) => Account,
): Probe<Account | null> {
  return {
    script: (keys) => callWith(`tssh_accounts ${table}`, keys),
    parse({ status, fields }, keys) {
      const text = fields.join('');
      if (status !== 0) throw new HostError(`Cannot read the ${table} database: ${text.trim()}`);
      const rows = new Map<string, string[]>();
      // Read in reverse, so that the first row with a given name or id is the one that stays in the map.
      for (const row of text.split('\n').reverse()) {
        const columns = row.split(':');
        const [name, , id] = columns;
        if (name && id) rows.set(name, columns).set(id, columns);
      }
      return keys.map((key) => {
        const columns = rows.get(key);
        return columns ? read(columns) : null;
      });
    },
  };
}

export const user = accountProbe<User>(
  'passwd',
  ([name = '', , uid, gid, fullName = '', home = '', shell = '']) => ({
    name,
    uid: Number(uid),
    gid: Number(gid),
    fullName,
    home,
    shell,
  }),
);

export const group = accountProbe<Group>('group', ([name = '', , gid, members]) => ({
  name,
  gid: Number(gid),
  members: members ? members.split(',') : [],
}));

/** Matches passwd and group files anywhere, systemd's user records, and NSS or LDAP configuration. */
export const bearsOnAccounts = (path: string): boolean =>
  /^\/etc$|[/.](?:passwd|user|group|userdb|extrausers)$|(?:nss|ldap)[^/]*$/.test(path);
