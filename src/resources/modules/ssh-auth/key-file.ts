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

/** Where a user's keys are, and how that file is made if it is missing. One that exists keeps its mode and owner. */
export async function keyFileOf(user: User, config: string, host: Host): Promise<EditOptions> {
  const { paths } = host;
  const name = keyFileName(user, config, host);
  const { entry, path } = await host.hash(name);
  // As with a symlink, the user could have made it a name of any other file.
  if (entry && entry.links > 1 && entry.uid !== user.uid)
    throw new HostError(`${path} is a hard link to a file that ${user.name} does not own. Remove it first.`);
  if (entry) return { name };
  if (paths.relative(user.home, name).startsWith('..'))
    return { name, makedirs: true, mode: 0o644, dir_mode: 0o755 };
  const makedirs = await host.exists(user.home);
  return { name, makedirs, mode: 0o600, dir_mode: 0o700, user: String(user.uid), group: String(user.gid) };
}
