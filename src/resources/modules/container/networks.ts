import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import type { RunCommand } from '../../../platform/api/operation.js';
import { pairsOf } from './arguments.js';
import { listContainers, type Container } from './containers.js';
import { flag, lister, options, orElse, run, text, textMap, type Engine, type OnEngine } from './engine.js';

export interface Pool {
  readonly subnet: string;
  readonly gateway?: string;
  readonly iprange?: string;
}

export interface Network {
  readonly name: string;
  readonly driver?: string;
  readonly driver_opts?: readonly string[];
  readonly labels?: readonly string[];
  readonly internal?: boolean;
  readonly enable_ipv6?: boolean;
  readonly pools: readonly Pool[];
}

const pool = (subnet: string, gateway: string, iprange = ''): Pool => ({
  subnet,
  gateway: gateway || undefined,
  iprange: iprange || undefined,
});

const DOCKER = z
  .object({
    Id: z.string(),
    Name: z.string(),
    Driver: text,
    Options: textMap,
    Labels: textMap,
    Internal: flag,
    EnableIPv6: flag,
    IPAM: z.object({ Config: orElse(z.array(z.object({ Subnet: text, Gateway: text, IPRange: text })), []) }),
  })
  .transform((found) => ({
    id: found.Id,
    name: found.Name,
    driver: found.Driver,
    driver_opts: pairsOf(found.Options),
    labels: pairsOf(found.Labels),
    internal: found.Internal,
    enable_ipv6: found.EnableIPv6,
    pools: found.IPAM.Config.map(({ Subnet, Gateway, IPRange }) => pool(Subnet, Gateway, IPRange)),
  }));

const PODMAN = z
  .object({
    id: z.string(),
    name: z.string(),
    driver: text,
    options: textMap,
    labels: textMap,
    internal: flag,
    ipv6_enabled: flag,
    subnets: orElse(z.array(z.object({ subnet: text, gateway: text })), []),
  })
  .transform(({ options: given, labels, ipv6_enabled, subnets, ...same }) => ({
    ...same,
    driver_opts: pairsOf(given),
    labels: pairsOf(labels),
    enable_ipv6: ipv6_enabled,
    pools: subnets.map(({ subnet, gateway }) => pool(subnet, gateway)),
  }));

export const listNetworks = lister<Network & { readonly id: string }>('network', z.union([DOCKER, PODMAN]));

export const creating = (engine: Engine, network: Network): RunCommand =>
  run(
    ...[engine, 'network', 'create'],
    ...options('driver', network.driver),
    ...options('opt', network.driver_opts),
    ...options('label', network.labels),
    ...(network.internal ? ['--internal'] : []),
    ...(network.enable_ipv6 ? ['--ipv6'] : []),
    ...network.pools.flatMap(({ subnet, gateway, iprange }) => [
      ...options('subnet', subnet),
      ...options('gateway', gateway),
      ...options('ip-range', iprange),
    ]),
    network.name,
  );

/** The containers in a network. The network's own list of them leaves out those that are stopped. */
export const membersOf = async (
  host: Host,
  args: OnEngine & { readonly name: string },
): Promise<Container[]> =>
  (await listContainers(host, args)).items.filter(({ NetworkSettings }) =>
    Object.hasOwn(NetworkSettings.Networks, args.name),
  );
