// Keeps a prune from removing a file or block without which tssh could not log in or become root again.
import type { Host } from '../../../platform/api/host.js';
import { fingerprintOf, readKey } from '../ssh-auth/key-line.js';

const SUDOERS = /\/sudoers(?:\.d\/[^/]+)?$/;
/** A rule of sudoers whose last command is ALL. The group is its list of users. */
const FULL_RULE = /^\s*([^\s,#]+(?:\s*,\s*[^\s,]+)*)\s.*=.*\bALL\s*$/;

async function grantsSudo(lines: readonly string[], user: string, host: Host): Promise<boolean> {
  const [account, groups] = await Promise.all([host.user(user), host.accounts().groupsOf(user)]);
  if (!account || account.uid === host.identity.uid) return false;
  const primary = await host.group(String(account.gid));
  const names = ['ALL', user, ...[...groups, primary?.name ?? user].map((group) => `%${group}`)];
  return lines.some((line) =>
    FULL_RULE.exec(line)?.[1]
      ?.split(',')
      .some((name) => names.includes(name.trim())),
  );
}

/** Says how the login needs the text that would go from the file at `path`. `read` is called only for a likely path. */
export async function loginNeeds(
  path: string,
  read: () => Promise<string>,
  host: Host,
): Promise<string | undefined> {
  const { login } = host.identity;
  if (!login) return undefined;
  const lines = async (): Promise<string[]> => (await read()).split(/\r?\n/);
  if (SUDOERS.test(path))
    return (await grantsSudo(await lines(), login.user, host))
      ? `it gives sudo to ${login.user}, whom tssh logs in as`
      : undefined;
  if (!path.includes('authorized_keys')) return undefined;
  const home = (await host.user(login.user))?.home;
  if (!path.split('/').includes(login.user) && !path.startsWith(`${home ?? '~'}/`)) return undefined;
  const keys = (await lines()).flatMap((line) => readKey(line) ?? []);
  return keys.some((key) => login.keys.includes(fingerprintOf(key)))
    ? 'it holds the key that this run logged in with'
    : undefined;
}
