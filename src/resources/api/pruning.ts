// Reasons to keep an orphan that several functions' `keeps` share.
import type { Host } from '../../platform/api/host.js';

/** The reason for a thing that is one of the context's `wanted`. */
export const STILL_WANTED = 'the states still have it under another name';

/** Whether one of `others` leads to the same file as `name`. */
export async function isAmongFiles(name: string, others: readonly string[], host: Host): Promise<boolean> {
  if (others.length === 0) return false;
  const [own, ...rest] = await Promise.all(
    [name, ...others].map(async (each) => host.foldPath((await host.locate(each, { follow: true })).path)),
  );
  return rest.some((path) => path === own);
}
