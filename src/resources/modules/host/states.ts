import { isIP } from 'node:net';
import { z } from 'zod';
import { listOf, oneLine } from '../../api/arguments.js';
import { editLines, textOf } from '../../files/edit/line-edit.js';
import { defineState } from '../../api/state.js';
import { absentThing, editedPath, presentThing, type Thing } from '../../api/things.js';
import { right, type Changes } from '../../api/verdict.js';
import { addressesOf, canonical, namesAt, withName, withOnlyNames, withoutName } from './table.js';

const name = z
  .string()
  .regex(/^\w[\w.-]*$/, 'must be one host name')
  .describe('The host name.');
const address = z.string().refine((text) => isIP(text) !== 0, 'must be an IP address');
const addresses = z.union([address, z.array(address).min(1)]);

const moves = (host: string, before: readonly string[], after: readonly string[]): Changes => ({
  [host]: { old: addressesOf(before, host), new: addressesOf(after, host) },
});

/** The key is the file's place on POSIX. Only a Windows host can tell its own. */
const HOSTS_FILE: Thing = { ...editedPath('/etc/hosts'), paths: (host) => [host.hostsFile()] };

const entryKey = (host: string, ip: string): string => `${canonical(ip)} ${host.toLowerCase()}`;
const entry = (host: string, ip: string): Thing =>
  presentThing(
    'hosts entry',
    entryKey(host, ip),
    // An .sls file may give a subnet, which a removal would refuse.
    isIP(ip) ? { function: 'host.absent', args: { name: host, ip } } : undefined,
  );
const hostName = (host: string, wants: Thing['wants']): Thing => ({
  kind: 'host name',
  key: host.toLowerCase(),
  wants,
});

export const hostPresent = defineState({
  name: 'host.present',
  summary: 'The hosts file gives a name these addresses.',
  example: 'db.internal:\n  host.present:\n    - ip: 192.0.2.7\n    - clean: true\n',
  platforms: ['posix', 'windows'],
  effects: 'files',
  schema: z.strictObject({
    name,
    ip: addresses.describe('An address, or a list.'),
    comment: oneLine.optional().describe("The comment on each address's line."),
    clean: z.boolean().default(false).describe('Take the name from every other address.'),
  }),
  owns: ({ name, ip, clean }) => [
    ...listOf(ip).map((one) => entry(name, one)),
    hostName(name, { listed: true, addresses: clean ? listOf(ip).toSorted().join() : undefined }),
    HOSTS_FILE,
  ],
  check({ name, ip, comment, clean }, host) {
    const wanted = listOf(ip).map(canonical);
    return editLines(host, { name: host.hostsFile(), ifMissing: 'create' }, (before) => {
      const kept: readonly string[] = withoutName(before, name, (each) => clean && !wanted.includes(each));
      const lines = wanted.reduce((sofar, each) => withName(sofar, name, each, comment), kept);
      const others = addressesOf(lines, name).filter((each) => !wanted.includes(each));
      const remark =
        others.length > 0 ? ` (it also has ${others.join(', ')}, which "clean: true" would remove)` : '';
      const what = `it ${wanted.join(', ')}${remark}`;
      if (textOf(lines) === textOf(before)) return right(`the hosts file gives ${what}`);
      return { lines, todo: `give ${what}`, done: `gave ${what}`, changes: moves(name, before, lines) };
    });
  },
});

export const hostAbsent = defineState({
  name: 'host.absent',
  summary: 'The hosts file does not give a name these addresses. Other names on their lines stay.',
  example: 'old-db.internal:\n  host.absent:\n    - ip: 192.0.2.6\n',
  platforms: ['posix', 'windows'],
  effects: 'files',
  schema: z.strictObject({
    name,
    ip: addresses.optional().describe('An address, or a list. Without it, any.'),
  }),
  pruning: { takes: ['ip'] },
  owns: ({ name, ip }) => [
    ...(ip === undefined
      ? [hostName(name, { listed: false })]
      : listOf(ip).map((one) => absentThing('hosts entry', entryKey(name, one)))),
    HOSTS_FILE,
  ],
  check({ name, ip }, host) {
    const unwanted = listOf(ip).map(canonical);
    return editLines(host, { name: host.hostsFile(), ifMissing: 'ignore' }, (before) => {
      const lines = withoutName(before, name, (each) => ip === undefined || unwanted.includes(each));
      if (textOf(lines) === textOf(before)) return right('the hosts file has no such entry');
      return {
        lines,
        todo: 'remove the entry',
        done: 'removed the entry',
        changes: moves(name, before, lines),
      };
    });
  },
});

export const hostOnly = defineState({
  name: 'host.only',
  summary: 'The hosts file gives an address these names, in this order, and no others.',
  example: '192.0.2.8:\n  host.only:\n    - hostnames: [mail.internal, mail]\n',
  platforms: ['posix', 'windows'],
  effects: 'files',
  schema: z.strictObject({
    name: address.describe('The address.'),
    hostnames: z
      .union([name, z.array(name)])
      .describe('A host name, or a list with the canonical name first. `[]` removes the address.'),
  }),
  owns: ({ name: ip, hostnames }) => [
    ...listOf(hostnames).flatMap((host) => [entry(host, ip), hostName(host, { listed: true })]),
    { kind: 'address', key: canonical(ip), wants: { names: listOf(hostnames).join().toLowerCase() } },
    HOSTS_FILE,
  ],
  check({ name: address, hostnames }, host) {
    const wanted = listOf(hostnames);
    const ifMissing = wanted.length > 0 ? 'create' : 'ignore';
    const what = wanted.length > 0 ? `it only ${wanted.join(', ')}` : 'it no name';
    return editLines(host, { name: host.hostsFile(), ifMissing }, (before) => {
      const [old, desired] = [namesAt(before, address).join(' '), wanted.join(' ')];
      if (old.toLowerCase() === desired.toLowerCase()) return right(`the hosts file gives ${what}`);
      return {
        lines: withOnlyNames(before, address, wanted),
        todo: `give ${what}`,
        done: `gave ${what}`,
        // Salt reports the names as one text, too.
        changes: { [address]: { old, new: desired } },
      };
    });
  },
});
