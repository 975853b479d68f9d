import type {
  PackageManager,
  PackageOffer,
  PackageRequest,
  Repositories,
} from '../../../platform/api/packages.js';
import { HostError } from '../../../platform/api/probe.js';
import { newestFirst } from '../../../platform/api/versions.js';
import { isHeld } from './holds.js';
import { meaningsOf, type Database, type CurrentPackage } from './current.js';
import { satisfies } from './version.js';
import type { DesiredPackage } from './desired.js';

export interface Choice extends PackageRequest {
  /** The version that will probably be installed, for the dry run. */
  readonly expected?: string;
}

interface ChoiceContext {
  readonly manager: PackageManager;
  readonly database: Database;
  readonly holds: readonly string[];
  readonly where: Repositories;
}

const VERSIONS_SHOWN = 30;

/** Chooses what to install for one package, if anything. Throws if the lists have no version that fits. */
export async function choose(
  { desired, name, met }: CurrentPackage,
  context: ChoiceContext,
): Promise<Choice | undefined> {
  const { manager, database } = context;
  if (met) return desired.latest ? upgrade(name, context) : undefined;
  const choice =
    desired.file === undefined
      ? await fromLists(desired, context)
      : { ...desired, expected: desired.version };
  const installed = database.get(choice.name)?.version;
  const downgrade = Boolean(installed && choice.version && manager.compare(choice.version, installed) < 0);
  return { ...choice, downgrade };
}

async function upgrade(
  name: string,
  { manager, database, holds, where }: ChoiceContext,
): Promise<Choice | undefined> {
  // Some managers list no upgrade for a package with a package hold, so use its candidate version instead.
  const version = isHeld(name, holds)
    ? (await manager.offer(name, where))?.candidate
    : await manager.upgradeOf(name, where);
  if (version === undefined || manager.compare(version, database.get(name)?.version ?? version) <= 0)
    return undefined;
  return { name, version, expected: version };
}

async function fromLists(written: DesiredPackage, { manager, where }: ChoiceContext): Promise<Choice> {
  const meanings = meaningsOf(written, manager);
  const offers = await Promise.all(meanings.map(({ name }) => manager.offer(name, where)));
  const index = offers.findIndex(Boolean);
  const [desired, offer] = [meanings[index], offers[index]];
  if (!desired || !offer) {
    if (written.version === undefined && (await manager.isProvided(written.name, where)))
      return { name: written.name };
    const place = where.from === undefined ? 'No repository of the host has a' : `${where.from} has no`;
    throw new HostError(`${place} package "${written.name}". Check the name and the repositories.`);
  }
  const { name } = desired;
  if (desired.version === undefined) return { name, expected: offer.candidate };
  const version =
    chooseVersion(desired.first ?? desired.version, offer, manager) ??
    chooseVersion(desired.version, offer, manager);
  if (version !== undefined) return { name, version, expected: version };
  const versions = newestFirst(offer.versions, manager);
  const more = versions.length > VERSIONS_SHOWN ? ` and ${versions.length - VERSIONS_SHOWN} older` : '';
  throw new HostError(
    `No version of ${name} fits ${desired.version}. On offer: ${versions.slice(0, VERSIONS_SHOWN).join(', ')}${more}.`,
  );
}

/** Prefers the manager's candidate if it fits, since that respects pinning. Otherwise takes the newest that fits. */
const chooseVersion = (
  constraint: string,
  { candidate, versions }: PackageOffer,
  manager: PackageManager,
): string | undefined =>
  [candidate, ...newestFirst(versions, manager)].find(
    (version) => version && satisfies(version, constraint, manager),
  );
