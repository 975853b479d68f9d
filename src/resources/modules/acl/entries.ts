// Reads ACLs with getfacl.
import { requireProgram } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';

export interface Acl {
  readonly isDirectory: boolean;
  /** Permissions such as `r-x`, by an entry's tag and numeric id, such as `user:1000` or `default:mask:`. */
  readonly entries: ReadonlyMap<string, string>;
}

function parsed(text: string, isDirectory: boolean): Acl[] {
  return text
    .split('\n\n')
    .map((block) => [...block.matchAll(/^([a-z:]+\d*):([r-][w-][x-])$/gm)])
    .filter((rows) => rows.length > 0)
    .map((rows) => ({ isDirectory, entries: new Map(rows.map(([, key = '', perms = '']) => [key, perms])) }));
}

/** The ACL of a located path, and with `recurse` those of all below it but symlinks. */
export async function aclsOf(host: Host, path: string, recurse: boolean): Promise<Acl[]> {
  // getfacl does not say which paths are directories, so those are listed apart.
  const list = async (isDirectory: boolean): Promise<Acl[]> => {
    const { exitCode, stdout, stderr } = await host.query([
      ...['find', path, ...(recurse ? [] : ['-prune'])],
      ...(isDirectory ? ['-type', 'd'] : ['!', '-type', 'd', '!', '-type', 'l']),
      ...['-exec', 'getfacl', '-cnpE', '--', '{}', '+'],
    ]);
    if (exitCode === 0) return parsed(stdout, isDirectory);
    await requireProgram(host, 'getfacl', 'acl');
    throw new HostError(`Cannot read the ACL of ${path}: ${stderr.trim().slice(0, 1000)}`);
  };
  return (await Promise.all([true, false].map(list))).flat();
}

/** What setfacl makes of `perms` on one path. `X` counts on a directory, and on a file that someone may execute. */
export function permsOn({ isDirectory, entries }: Acl, perms: string): string {
  if (/^\d$/.test(perms))
    return 'rwx'.replace(/./g, (bit, at: number) => (Number(perms) & (4 >> at) ? bit : '-'));
  const isExecutable = isDirectory || [...entries.values()].some((each) => each.endsWith('x'));
  const letters = perms.replace('X', isExecutable ? 'x' : '');
  return 'rwx'.replace(/./g, (bit) => (letters.includes(bit) ? bit : '-'));
}

/** Whether the mask takes away some of what an entry grants. It applies to all but the owner and `other`. */
export function isMasked({ entries }: Acl, key: string): boolean {
  const [, scope] = /^(default:|)(?:user:\d|group:)/.exec(key) ?? [];
  const mask = scope === undefined ? undefined : entries.get(`${scope}mask:`);
  return mask !== undefined && (entries.get(key)?.match(/\w/g) ?? []).some((bit) => !mask.includes(bit));
}
