import type { User } from '../../../platform/api/accounts.js';
import type { Host } from '../../../platform/api/host.js';
import { hasActiveTrigger, type ServiceAction } from '../../../platform/api/services.js';
import { defineState } from '../../api/state.js';
import { change, right, type Verdict } from '../../api/verdict.js';
import { combineVerdicts } from '../../files/edit/line-edit.js';
import { removalOf } from '../../files/write/removal.js';
import { accountOf, packageFoldersOf, pathOf, placeSchema, thingOf, type Place } from './place.js';
import { serviceThings } from '../service/things.js';

async function isPackaged(name: string, account: User | undefined, host: Host): Promise<boolean> {
  const found = await Promise.all(
    packageFoldersOf(account).map((folder) => host.exists(`${folder}/${name}`)),
  );
  return found.includes(true);
}

/** Stops and disables a unit that will have no file left. One that a package also brings, such as ssh, goes on. */
async function retire(
  { name, dropin }: Place,
  account: User | undefined,
  host: Host,
): Promise<Verdict | undefined> {
  if (dropin !== undefined || name.includes('@.')) return undefined;
  const services = host.services(account);
  const [status, packaged] = await Promise.all([services.status(name), isPackaged(name, account, host)]);
  if (packaged) return undefined;
  const stops = ['running', 'unsettled'].includes(status.state) || hasActiveTrigger(status);
  const actions: ServiceAction[] = stops ? ['stop'] : [];
  if (status.boot === 'enabled') actions.push('disable');
  if (actions.length === 0) return undefined;
  return change({
    todo: `${actions.join(' and ')} it`,
    done: `${actions.map((action) => (action === 'stop' ? 'stopped' : 'disabled')).join(' and ')} it`,
    changes: {
      ...(stops && { state: { old: status.state, new: 'stopped' } }),
      ...(status.boot === 'enabled' && { boot: { old: 'enabled', new: 'disabled' } }),
    },
    operations: await services.operations(actions, name),
  });
}

export const systemdAbsent = defineState({
  name: 'systemd.absent',
  summary:
    'The file that `systemd.unit` writes is not there. A unit that has no other file is stopped and disabled first.',
  example: 'old-app.service:\n  systemd.absent: []\n',
  platforms: ['posix'],
  feature: 'systemd',
  effects: 'files-and-commands',
  schema: placeSchema,
  pruning: {
    takes: ['dropin', 'user'],
    async keeps(place, host, { things }) {
      const [service] = serviceThings(place, undefined);
      const isWanted = things.some(
        ({ kind, key, wants }) =>
          kind === service?.kind &&
          key === service.key &&
          [wants?.['running'], wants?.['enabled']].includes(true),
      );
      if (!isWanted || place.dropin !== undefined) return undefined;
      const account = (await accountOf(place, host)) ?? undefined;
      return (await isPackaged(place.name, account, host)) ? undefined : 'the states still run or enable it';
    },
    async fingerprint(place, host) {
      const account = await accountOf(place, host);
      return account === null ? undefined : ((await host.hash(pathOf(place, account))).sha256 ?? undefined);
    },
  },
  owns: (place) => [{ ...thingOf(place), wants: { present: false } }],
  async check(place, host) {
    const account = await accountOf(place, host);
    if (account === null) return right('the host has no such user');
    const { entry, path } = await host.locate(pathOf(place, account), { follow: false });
    if (!entry) return right('it has no such file');
    // `systemctl disable` would remove a link by itself, and a link to /dev/null is a mask.
    if (entry.type !== 'file') return right(`${path} is a ${entry.type}, which stays`);
    const removal = change({
      todo: 'remove the file',
      done: 'removed the file',
      changes: { file: { old: path, new: null } },
      operations: [await removalOf(host, path, entry)],
    });
    return combineVerdicts('', await retire(place, account, host), removal);
  },
});
