import type { LastRefresh } from '../../api/packages.js';
import type { Probe } from '../../api/probe.js';
import { quoteAll } from '../quote.js';

export const REFRESHED = 'package lists refreshed';

/**
 * A manager leaves no trace of a refresh that found nothing new, so tssh leaves `stamp` among its lists, where
 * it goes when they are deleted. `configPaths` are the files and folders that name the repositories.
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
