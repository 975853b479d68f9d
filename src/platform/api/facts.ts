import type { Json } from '../../input/value.js';

/** What is known of a host before its plan is compiled, under Salt's grain names. */
export type Facts = Readonly<Record<string, Json>>;

export type PlatformName = 'posix' | 'windows';

/** What only some POSIX systems have, or have in a form that tssh knows. `posix/systems.ts` says which. */
export type Feature = 'packages' | 'services' | 'accounts' | 'systemd' | 'linux';

/** Every fact that a host reports. A template that reads any other name is an error on every host. */
export const FACT_NAMES = [
  'id',
  'host',
  'nodename',
  'localhost',
  'fqdn',
  'domain',
  'kernel',
  'kernelrelease',
  'os',
  'os_family',
  'osfullname',
  'osrelease',
  'osrelease_info',
  'osmajorrelease',
  'oscodename',
  'osfinger',
  'osarch',
  'cpuarch',
  'init',
  'virtual',
  'num_cpus',
  'mem_total',
  'swap_total',
  'ipv4',
  'ipv6',
  'default_ipv4',
  'default_ipv6',
  'ip_interfaces',
  'ip4_interfaces',
  'ip6_interfaces',
  'machine_id',
  'username',
  'groupname',
  'uid',
  'gid',
  'home',
] as const;
