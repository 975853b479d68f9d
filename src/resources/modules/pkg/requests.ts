import type {
  PackageManager,
  PackageOffer,
  PackageRequest,
  Repositories,
} from '../../../platform/api/packages.js';
import { HostError } from '../../../platform/api/probe.js';
import { newestFirst } from '../../../platform/api/versions.js';
import { isHeld } from './holds.js';
import { meaningsOf, type Database, type Standing } from './standing.js';
import { satisfies } from './version.js';
import type { Wish } from './wishes.js';

export interface Choice extends PackageRequest {
  /** The version that will probably arrive. */
  readonly expected?: string;
}

interface Situation {
  readonly manager: PackageManager;
  readonly database: Database;
  readonly holds: readonly string[];
  readonly where: Repositories;
}

const VERSIONS_SHOWN = 30;

/** What to ask the manager for, if anything. Throws if the lists have nothing that fits. */
export async function choose(
  { wish, name, met }: Standing,
  situation: Situation,
): Promise<Choice | undefined> {
  const { manager, database } = situation;
  if (met) return wish.latest ? upgrade(name, situation) : undefined;
  const choice =
    wish.file === undefined ? await fromLists(wish, situation) : { ...wish, expected: wish.version };
  const installed = database.get(choice.name)?.version;
  const downgrade = Boolean(installed && choice.version && manager.compare(choice.version, installed) < 0);
  return { ...choice, downgrade };
}

async function upgrade(
  name: string,
  { manager, database, holds, where }: Situation,
): Promise<Choice | undefined> {
  // Some managers hide the upgrades of a package that is held.
  const version = isHeld(name, holds)
    ? (await manager.offer(name, where))?.candidate
    : await manager.upgradeOf(name, where);
  if (version === undefined || manager.compare(version, database.get(name)?.version ?? version) <= 0)
    return undefined;
  return { name, version, expected: version };
}

async function fromLists(written: Wish, { manager, where }: Situation): Promise<Choice> {
  const meanings = meaningsOf(written, manager);
  const offers = await Promise.all(meanings.map(({ name }) => manager.offer(name, where)));
  const index = offers.findIndex(Boolean);
  const [wish, offer] = [meanings[index], offers[index]];
  if (!wish || !offer) {
    if (written.version === undefined && (await manager.isProvided(written.name, where)))
      return { name: written.name };
    const place = where.from === undefined ? 'No repository of the host has a' : `${where.from} has no`;
    throw new HostError(`${place} package "${written.name}". Check the name and the repositories.`);
  }
  const { name } = wish;
  if (wish.version === undefined) return { name, expected: offer.candidate };
  const version =
    chooseVersion(wish.first ?? wish.version, offer, manager) ?? chooseVersion(wish.version, offer, manager);
  if (version !== undefined) return { name, version, expected: version };
  const versions = newestFirst(offer.versions, manager);
  const more = versions.length > VERSIONS_SHOWN ? ` and ${versions.length - VERSIONS_SHOWN} older` : '';
  throw new HostError(
    `No version of ${name} fits ${wish.version}. On offer: ${versions.slice(0, VERSIONS_SHOWN).join(', ')}${more}.`,
  );
}

/** The manager's own choice if it fits, since that respects pinning, or else the newest that does. */
const chooseVersion = (
  wish: string,
  { candidate, versions }: PackageOffer,
  manager: PackageManager,
): string | undefined =>
  [candidate, ...newestFirst(versions, manager)].find(
    (version) => version && satisfies(version, wish, manager),
  );
