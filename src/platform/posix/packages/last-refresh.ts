import type { LastRefresh } from '../../api/packages.js';
import type { Probe } from '../../api/probe.js';
import { quoteAll } from '../quote.js';

export const REFRESHED = 'package lists refreshed';

/**
 * Reads when tssh last refreshed the package lists. A refresh that finds nothing new changes no file, so tssh
 * writes `stamp` beside the lists, where it is deleted with them. `configPaths` are the files and folders that
 * define the repositories.
 */
export const lastRefreshProbe = (stamp: string, configPaths: readonly string[]): Probe<LastRefresh> => ({
  script: () =>
    `{ cat ${stamp} && date +%s && find -L ${quoteAll(configPaths)} -newer ${stamp}; } 2>/dev/null`,
  parse({ fields }) {
    const [, status, then, now, edited = ''] = /^(\d+) (\d+)\n(\d+)\n(.*)/s.exec(String(fields[0])) ?? [];
    const ageMs = 1000 * (Number(now) - Number(then));
    return [{ outdated: edited !== '', ...(status === '0' && ageMs >= 0 && { ageMs }) }];
  },
});
