import type { User } from '../../../platform/api/accounts.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import type { EditOptions } from '../../files/edit/index.js';

export function keyFileName(user: User, config: string, { paths }: Host): string {
  const tokens: Readonly<Record<string, string>> = {
    '%u': user.name,
    '%U': String(user.uid),
    '%h': user.home,
  };
  const written = config.replace(/%[uUh%]/g, (token) => tokens[token] ?? '%');
  return paths.isAbsolute(written) ? written : paths.join(user.home, written);
}

/** The user's key file, with the mode and owner to use if it must be created. An existing file keeps its own. */
export async function keyFileOf(user: User, config: string, host: Host): Promise<EditOptions> {
  const { paths } = host;
  const name = keyFileName(user, config, host);
  const { entry, path } = await host.hash(name);
  // The user could have hard-linked this name to someone else's file, to make root write to that file.
  if (entry && entry.links > 1 && entry.uid !== user.uid)
    throw new HostError(`${path} is a hard link to a file that ${user.name} does not own. Remove it first.`);
  if (entry) return { name };
  if (paths.relative(user.home, name).startsWith('..'))
    return { name, makedirs: true, mode: 0o644, dir_mode: 0o755 };
  const makedirs = await host.exists(user.home);
  return { name, makedirs, mode: 0o600, dir_mode: 0o700, user: String(user.uid), group: String(user.gid) };
}
