import type { InventoryHost } from '../../../inventory/index.js';
import type { Host } from '../../../platform/api/host.js';
import type { Command } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import type { Session } from '../../../platform/session/session.js';
import { ProbeLoader } from '../../access/probe-loader.js';
import { failed, findingOf, ok, warning, type Finding, type Result } from './finding.js';
import { PLATFORM_CHECKS, type PlatformChecks } from './platforms.js';

const LOW_SPACE_KILOBYTES = 50 * 1024;
const DETAIL_CHARACTERS = 500;

/** What a command printed. Throws a HostError if it failed. */
export async function printedBy(host: Host, command: Command): Promise<string> {
  const { exitCode, stdout, stderr } = await host.inspect(command);
  if (exitCode === 0) return stdout.trim().slice(0, DETAIL_CHARACTERS);
  throw new HostError(
    stderr.trim().slice(-DETAIL_CHARACTERS) || `A command exited with ${String(exitCode)}.`,
  );
}

/** The checks that only read. */
export function readingChecks(session: Session, host: Host, settings: InventoryHost): Promise<Finding[]> {
  const checks = PLATFORM_CHECKS[session.platform.name];
  const isPosix = session.platform.name === 'posix';
  return Promise.all([
    ...(isPosix ? [findingOf('sudo', () => Promise.resolve(privileges(host, settings)))] : []),
    findingOf('shell', async () =>
      ok(await printedBy(host, { command: checks.printShell, shell: checks.shell })),
    ),
    ...(isPosix ? [findingOf('tools', () => tools(host, checks))] : []),
    ...(isPosix && host.identity.uid === 0 ? [findingOf('runas', () => runAs(host), warning)] : []),
    findingOf('state folder', () => stateFolder(session, checks, settings)),
    findingOf('packages', () => packages(host), warning),
    findingOf('services', () => services(host), warning),
    findingOf('accounts', () => accounts(host), warning),
  ]);
}

function privileges({ identity, facts }: Host, { sudo, sudoUser }: InventoryHost): Result {
  const detail = `steps run as ${facts.username as string}`;
  if (identity.uid === 0 || (sudo && sudoUser !== undefined)) return ok(detail);
  return warning(detail, 'To manage the whole host, set "sudo: true" for it, or log in as root.');
}

async function tools(host: Host, { tools: always, usefulTools }: PlatformChecks): Promise<Result> {
  // Only Linux has a /proc that lists the processes.
  const needed = host.facts.kernel === 'Linux' ? always : [...always, ['ps']];
  const names = [...needed.flat(), ...Object.keys(usefulTools)];
  const found = await Promise.all(names.map((name) => host.hasProgram(name)));
  const has = (name: string): boolean => found[names.indexOf(name)] === true;
  const missing = needed.filter((group) => !group.some(has)).map((group) => group.join(' or '));
  if (missing.length > 0)
    return failed(`missing: ${missing.join(', ')}`, 'Install them. Most are in coreutils or busybox.');
  const losses = Object.entries(usefulTools).filter(([name]) => !has(name));
  if (losses.length > 0) return warning(losses.map(([name, loss]) => `without ${name}, ${loss}`).join('; '));
  return ok(`all ${needed.length} are there`);
}

async function runAs(host: Host): Promise<Result> {
  const user = (await host.user('nobody')) ?? (await host.user('0'));
  if (!user) return warning('not tried: the host has no account to try it with');
  const uid = await printedBy(host, { command: 'id -u', runAs: user.name, cwd: '/' });
  return uid === String(user.uid)
    ? ok(`a command ran as ${user.name}`)
    : failed(`a command for ${user.name} ran with the uid ${uid}`, 'Do not use "runas" on this host.');
}

async function stateFolder(
  session: Session,
  { statePlace }: PlatformChecks,
  { stateDir }: InventoryHost,
): Promise<Result> {
  const moveIt = 'Set "state_dir" for this host to a folder of its user.';
  const place =
    statePlace && (await new ProbeLoader(session).ask({ probe: statePlace, key: stateDir ?? '' }));
  if (place === null)
    return failed(`${stateDir ?? 'each usual place'} is read-only, a symlink or another user's`, moveIt);
  const path = place?.path ?? stateDir ?? 'the usual folder';
  const { hold, lockOwner, pendingReactions } = session.stateFolder.snapshot;
  if (hold) return warning(`${path}: the host is on hold`, 'Runs leave it alone until "tssh release".');
  if (lockOwner) return warning(`${path}: job ${lockOwner.job} has the lock`, 'Wait for that run to end.');
  if (place && place.freeKilobytes < LOW_SPACE_KILOBYTES)
    return warning(
      `${path}: only ${place.freeKilobytes} kB are free`,
      'Free some space, or rollbacks will lack backups.',
    );
  if (stateDir === undefined && /\/tssh-\d+$/.test(path))
    return warning(`${path}: a reboot may empty it, and pending reactions with it`, moveIt);
  const pending = pendingReactions.length > 0 ? `; pending reactions: ${pendingReactions.length}` : '';
  return ok(`${path} ${place ? 'can be written' : 'was read'}${pending}`);
}

async function packages(host: Host): Promise<Result> {
  const manager = host.packages();
  return ok(`${manager.name}, ${(await manager.installed()).size} installed`);
}

async function services(host: Host): Promise<Result> {
  const { state } = await host.services().status('tssh-doctor-no-such-service');
  const init = host.facts.init as string;
  if (state !== 'missing') return warning(`${init} calls a service that does not exist "${state}"`);
  return init === 'unknown' ? warning('no init system runs, so only init scripts can be used') : ok(init);
}

async function accounts(host: Host): Promise<Result> {
  // Files' owners and "runas" need the lookups, even where tssh cannot change accounts.
  const [user, absent] = await Promise.all([host.user('0'), host.user('tssh-doctor-no-such-user')]);
  if (!user || absent)
    return failed('looking up accounts gives wrong answers', 'Check the host\'s "getent".');
  // With no edits, this only looks for the tools that would make them.
  await host.accounts().operations([]);
  return ok('can be looked up, and the tools that change them are there');
}
