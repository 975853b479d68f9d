import type { Facts } from '../../api/facts.js';
import type { LastRefresh, PackageFile, PackageManager, Repositories } from '../../api/packages.js';
import type { Ask, Probe } from '../../api/probe.js';
import { newestFirst } from '../../api/versions.js';
import { listKey } from './list-probe.js';
import { rpmOrder } from './rpm-version.js';
import { nativeOf, rpmName, withoutZeroEpoch } from './rpm.js';

/** A package as a list shows it. */
export interface Listed {
  readonly name: string;
  readonly architecture: string;
  readonly version: string;
}

export interface Probes {
  readonly offers: Probe<readonly Listed[]>;
  readonly upgrades: Probe<readonly Listed[]>;
  readonly providers: Probe<boolean>;
  readonly holds: Probe<readonly string[]>;
  readonly lastRefresh: Probe<LastRefresh>;
}

type ListReader = Pick<
  PackageManager,
  'offer' | 'isProvided' | 'upgradeOf' | 'upgrades' | 'holds' | 'lastRefresh'
>;

/** Reads the lists of dnf, yum or zypper, given that manager's own probes. */
export function rpmLists(ask: Ask, facts: Facts, probes: Probes): ListReader {
  const read = async (probe: Probes['offers'], key: string): Promise<PackageFile[]> =>
    (await ask({ probe, key })).map(({ name, architecture, version }) => ({
      name: rpmName(name, architecture, nativeOf(facts)),
      version: withoutZeroEpoch(version),
    }));
  const upgrades = async (where?: Repositories): Promise<Map<string, string>> =>
    new Map((await read(probes.upgrades, listKey('', where))).map(({ name, version }) => [name, version]));
  return {
    async offer(name, where) {
      const rows = (await read(probes.offers, listKey(name, where))).filter((row) => row.name === name);
      const versions = newestFirst(
        rows.map(({ version }) => version),
        rpmOrder,
      );
      return versions.length > 0 ? { candidate: versions[0], versions } : null;
    },
    isProvided: (name, where) => ask({ probe: probes.providers, key: listKey(name, where) }),
    upgradeOf: async (name, where) => (await upgrades(where)).get(name),
    upgrades,
    holds: () => ask({ probe: probes.holds, key: '' }),
    lastRefresh: () => ask({ probe: probes.lastRefresh, key: '' }),
  };
}
