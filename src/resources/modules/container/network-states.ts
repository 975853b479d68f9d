import { z } from 'zod';
import { networkOf, readAddress, showAddress } from '../../../python/ip-address.js';
import { atMostOne } from '../../api/exclusive.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { cannot, change, failed, failureOf, right, succeeded, type Changes } from '../../api/verdict.js';
import { creation, differences } from '../database/changes.js';
import { objectName, pairChanges, pairs } from './arguments.js';
import { namesOf } from './containers.js';
import { engineArgument, engineOf, removal, run, type Engine } from './engine.js';
import { creating, listNetworks, membersOf, type Network } from './networks.js';

const range = z.union(
  [z.cidrv4(), z.cidrv6()],
  'must be a network with its prefix length, such as 10.8.0.0/24',
);
const POOL = z.strictObject({
  subnet: range.describe('Its addresses, such as `10.8.0.0/24`.'),
  gateway: z
    .union([z.ipv4(), z.ipv6()], 'must be an address')
    .optional()
    .describe("The host's address in it."),
  iprange: range.optional().describe('The part of `subnet` from which containers get their addresses.'),
});

/** One spelling for an address or a network. podman lists its own spelling, and Docker may list the given one. */
function spelled(text = ''): string {
  const address = readAddress(text);
  return address ? showAddress({ ...address, number: networkOf(address).first }) : text;
}

const isMet = (wanted: string | undefined, found: string | undefined): boolean =>
  wanted === undefined || spelled(wanted) === spelled(found);

/** Compares only what the step gives. podman stores `iprange` in another form, so there it is not compared. */
function changesOf(engine: Engine, found: Network | undefined, wanted: Network): Changes {
  const { driver, internal, enable_ipv6 } = wanted;
  const hasPools = wanted.pools.every(({ subnet, gateway, iprange }) =>
    found?.pools.some(
      (pool) =>
        isMet(subnet, pool.subnet) &&
        isMet(gateway, pool.gateway) &&
        (engine === 'podman' || isMet(iprange, pool.iprange)),
    ),
  );
  const shown = ({ pools }: Network): string =>
    pools
      .map(({ subnet, gateway, iprange }) => [subnet, gateway, iprange].filter(Boolean).join(' '))
      .join(', ');
  return {
    ...differences(
      found && { driver: found.driver, internal: found.internal, enable_ipv6: found.enable_ipv6 },
      {
        driver,
        internal,
        enable_ipv6,
      },
    ),
    ...pairChanges('driver_opts', found?.driver_opts, wanted.driver_opts),
    ...pairChanges('labels', found?.labels, wanted.labels),
    ...(!hasPools && { subnet: { old: found ? shown(found) : null, new: shown(wanted) } }),
  };
}

export const networkPresent = defineState({
  name: 'docker_network.present',
  summary: 'A network for containers exists. One that differs is replaced, unless a container is in it.',
  example: 'backend:\n  docker_network.present:\n    - subnet: 10.8.0.0/24\n    - internal: true\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: objectName.describe('The network.'),
    driver: objectName.optional().describe('Its driver, which is `bridge` by default.'),
    driver_opts: pairs().optional().describe("The driver's options, as a map."),
    labels: pairs('=', { needsValue: false }).optional().describe('Labels, as a map.'),
    internal: z.boolean().optional().describe('Give it no route to other networks.'),
    enable_ipv6: z.boolean().optional().describe('Give it IPv6 addresses too.'),
    ...POOL.partial().shape,
    ipam_pools: z.array(POOL).optional().describe('Several subnets, each with those three arguments.'),
    ...engineArgument,
  }),
  prepare({ subnet, gateway, iprange, ...args }) {
    atMostOne({ subnet, ...args }, ['subnet', 'ipam_pools']);
    if (subnet === undefined && (gateway ?? iprange) !== undefined)
      throw new ArgumentError(gateway ? 'gateway' : 'iprange', 'This argument needs "subnet".');
    return {
      ...args,
      pools: subnet === undefined ? (args.ipam_pools ?? []) : [{ subnet, gateway, iprange }],
    };
  },
  owns: ({ name, engine, driver, internal }) => [
    presentThing(
      'container network',
      name,
      { function: 'docker_network.absent', args: { name, engine } },
      { driver, internal },
    ),
  ],
  async check(args, host) {
    const { name } = args;
    const networks = await listNetworks(host, args);
    const engine = engineOf(networks, args);
    const found = networks.items.find((each) => each.name === name);
    const changes = changesOf(engine, found, args);
    if (!found) return creation('network', name, changes, creating(engine, args));
    const what = Object.keys(changes).join(', ');
    if (!what) return right('the network is as wanted');
    const members = await membersOf(host, args);
    if (members.length > 0)
      return cannot(
        `A change of ${what} needs a new network, but ${name} is used by ${namesOf(members)}. ` +
          'Remove those containers first, or give the network a new name.',
      );
    const replacement = change({
      todo: `replace the network, for a change of ${what}`,
      done: `replaced the network, for a change of ${what}`,
      changes,
      operations: [run(engine, 'network', 'rm', name), creating(engine, args)],
    });
    return {
      ...replacement,
      after(_, results) {
        const failure = failureOf(results);
        if (!failure) return Promise.resolve(succeeded(replacement.done, changes));
        const comment = `Could not ${replacement.todo}: ${failure}`;
        if (results[0]?.status !== 'done') return Promise.resolve(failed(comment));
        return Promise.resolve({
          ...replacement,
          operations: [creating(engine, found)],
          after: (__, again) =>
            Promise.resolve(
              failed(`${comment}\nThe old network ${failureOf(again) ? 'could not be put' : 'is'} back.`),
            ),
        });
      },
    };
  },
});

export const networkAbsent = defineState({
  name: 'docker_network.absent',
  summary: 'A network for containers does not exist. Containers that are in it are disconnected.',
  example: 'old-backend:\n  docker_network.absent: []\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({ name: objectName.describe('The network.'), ...engineArgument }),
  owns: ({ name }) => [absentThing('container network', name)],
  pruning: {
    takes: ['engine'],
    last: true,
    async keeps(args, host) {
      const members = await membersOf(host, args);
      return members.length > 0 ? `it is used by ${namesOf(members)}` : undefined;
    },
  },
  async check(args, host) {
    const { name } = args;
    const networks = await listNetworks(host, args);
    if (!networks.items.some((each) => each.name === name)) return right('there is no such network');
    const engine = engineOf(networks, args);
    const members = (await membersOf(host, args)).map(({ Name }) => Name).sort();
    return removal('network', name, [
      ...members.map((member) => run(engine, 'network', 'disconnect', name, member)),
      run(engine, 'network', 'rm', name),
    ]);
  },
});
