import type { Host } from '../../../platform/api/host.js';
import { change, failed, failureOf, succeeded, type Verdict } from '../../api/verdict.js';
import { requireAble } from './arguments.js';
import { movedPackages } from './current.js';
import { checkRequest, heldAmong, readCurrent, type InstallRequest } from './installation.js';
import { withLists } from './lists.js';
import { following } from './sequence.js';

/** Installs again those of the packages that are right already, and then deals with the others as usual. */
export async function checkReinstall(request: InstallRequest, host: Host): Promise<Verdict> {
  const manager = host.packages();
  const [[current, database], holds] = await Promise.all([readCurrent(request, host), manager.holds()]);
  const present = current.filter(({ met, name }) => met && database.has(name));
  if (present.length === 0) return checkRequest(request, host);
  requireAble(host, request.options);
  const despite = heldAmong(present, request, holds, database);
  // Without a version in the step, the manager may take a newer one: the lists often lack the installed one.
  const packages = present.map(({ name, desired }) => ({
    name,
    version: desired.version && database.get(name)?.version,
  }));
  const names = present.map(({ name }) => name).join(', ');
  const changes = Object.fromEntries(
    present.map(({ name }) => [name, { old: database.get(name)?.version ?? null, new: 'reinstalled' }]),
  );
  const operations = [manager.install(packages, { ...request.options, reinstall: true }, despite)];
  const todo = `reinstall ${names}`;
  const reinstalling = change({
    todo,
    done: `reinstalled ${names}`,
    changes,
    operations,
    async after(now, results) {
      const moved = movedPackages(database, await now.packages().installed());
      const trouble = failureOf(results);
      if (trouble !== undefined) return failed(`${manager.name} failed: ${trouble}`, moved);
      return following(
        succeeded(`reinstalled ${names}`, { ...changes, ...moved }),
        await checkRequest(request, now),
      );
    },
  });
  return withLists(host, request.options, () => Promise.resolve(reinstalling), {
    todo,
    changes,
    later: operations,
  });
}
