import type { Host } from '../../../platform/api/host.js';
import type { Thing } from '../../api/things.js';

const UNIT_FOLDERS = ['/etc/systemd/system', '/run/systemd/system'];

/** The symlinks in the directory `cleaned` with which systemd enables or masks a unit, or gives it an alias. */
async function linksOf(name: string, host: Host, cleaned?: string): Promise<string[]> {
  if (cleaned === undefined) return [];
  const isUnit = (path = ''): boolean => [name, `${name}.service`].includes(host.paths.basename(path));
  const folders = UNIT_FOLDERS.filter(
    (folder) => `${folder}/`.startsWith(`${cleaned}/`) || cleaned.startsWith(`${folder}/`),
  );
  const entries = await Promise.all(folders.map((folder) => host.below(folder)));
  return entries
    .flatMap((below) => [...below])
    .filter(([path, { type, target }]) => type === 'symlink' && (isUnit(path) || isUnit(target)))
    .map(([path]) => path);
}

/** The service that a step names, for `owns`. No step makes a service, so none wants it `present`. */
export function serviceThings(
  { name, user }: { name: string; user?: string },
  wants: Thing['wants'],
): Thing[] {
  const key = name.replace(/\.service$/, '');
  if (user !== undefined) return [{ kind: 'service', key: `${key} of ${user}`, wants }];
  const hasLinks = Object.entries(wants ?? {}).some(
    ([what, wanted]) => what !== 'running' && wanted === true,
  );
  return [
    {
      kind: 'service',
      key,
      wants,
      ...(hasLinks && { paths: (host, cleaned) => linksOf(key, host, cleaned) }),
    },
  ];
}

/** A mask that lasts until the next boot is separate from a lasting one. */
export const maskWants = (runtime: boolean, masked: boolean): Thing['wants'] => ({
  [runtime ? 'masked until reboot' : 'masked']: masked,
});
