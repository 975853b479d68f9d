// For each setting of a container: the option that makes it, and where `inspect` shows it.
import { pairsOf } from './arguments.js';
import { addressesIn, attachmentsOf } from './attachments.js';
import type { Spec } from './container-arguments.js';
import type { Container } from './containers.js';
import type { Image } from './images.js';
import { bindOptions, bindsOf, plainBind } from './mounts.js';
import { bindingsOf } from './ports.js';

/** A setting's value is a list of texts, in which the order does not count. One that is not set is empty. */
export interface Setting {
  /** The option of `create` that takes each item, unless creation.ts gives the setting in a way of its own. */
  readonly flag?: string;
  /** The default is the argument of the setting's name. */
  wanted?(spec: Spec): readonly string[];
  found(container: Container, wanted: readonly string[]): readonly string[];
  /**
   * Set if `found` is complete and true on both engines, and then gives the items that a container has without being
   * told. Other settings are also compared with the container's record: see comparison.ts.
   */
  readonly defaults?: (image: Image | undefined) => readonly string[];
  /** `inspect` shows each item that was given, among others. The record needs only their names. */
  readonly isMap?: boolean;
}

/** The items of an argument, or of a field of `inspect`. */
export function itemsOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(itemsOf);
  if (typeof value === 'object' && value !== null) return pairsOf(value as Record<string, string>);
  return value === true || typeof value === 'number' || (typeof value === 'string' && value)
    ? [String(value)]
    : [];
}

const inConfig = (flag: string, field: string): Setting => ({
  flag,
  found: ({ Config }) => itemsOf(Config[field]),
});
const inHostConfig = (flag: string, field: string): Setting => ({
  flag,
  found: ({ HostConfig }) => itemsOf(HostConfig[field]),
});
const exact = (setting: Setting, ...defaults: string[]): Setting => ({
  ...setting,
  defaults: () => defaults,
});
const capabilities = (flag: string, field: string): Setting => ({
  flag,
  found: ({ HostConfig }) =>
    itemsOf(HostConfig[field]).map((name) => name.toUpperCase().replace(/^CAP_/, '')),
});

export const SETTINGS: Readonly<Record<string, Setting>> = {
  environment: { isMap: true, found: ({ Config }) => Config.Env },
  labels: { isMap: true, ...inConfig('label', 'Labels') },
  user: { ...inConfig('user', 'User'), defaults: (image) => itemsOf(image?.Config.User) },
  working_dir: inConfig('workdir', 'WorkingDir'),
  hostname: inConfig('hostname', 'Hostname'),

  binds: exact({ wanted: ({ binds = [] }) => binds.map(plainBind), found: bindsOf }),
  bind_options: {
    wanted: ({ binds = [] }) => binds.flatMap(bindOptions),
    found: ({ HostConfig }) => HostConfig.Binds.flatMap(bindOptions),
  },
  volumes: { found: ({ Mounts }) => Mounts.map(({ Destination }) => Destination) },
  tmpfs: {
    flag: 'tmpfs',
    found: ({ HostConfig }) =>
      Object.entries(HostConfig.Tmpfs).flatMap(([path, how]) => [path, `${path}:${how}`]),
  },

  port_bindings: exact({ flag: 'publish', found: bindingsOf }),
  ports: { flag: 'expose', found: ({ Config }) => Object.keys(Config['ExposedPorts'] ?? {}) },
  networks: {
    wanted: ({ networks = [] }) => networks.map(({ name }) => name),
    // Without `networks`, the container is in whichever network `network_mode` or the engine gives it.
    found: (container, wanted) => (wanted.length > 0 ? attachmentsOf(container).map(({ name }) => name) : []),
    defaults: () => [],
  },
  addresses: {
    wanted: ({ networks = [] }) => addressesIn(networks),
    found: (container) => addressesIn(attachmentsOf(container)),
  },
  network_mode: {
    wanted: ({ networks = [], network_mode: mode }) => itemsOf(networks[0]?.name ?? mode),
    // podman shows `bridge` for any network that is given by name.
    found: ({ HostConfig, NetworkSettings }, [mode = '']) => [
      Object.hasOwn(NetworkSettings.Networks, mode)
        ? mode
        : HostConfig.NetworkMode.replace(/^default$/, 'bridge'),
    ],
  },
  dns: inHostConfig('dns', 'Dns'),
  dns_search: inHostConfig('dns-search', 'DnsSearch'),
  extra_hosts: inHostConfig('add-host', 'ExtraHosts'),

  restart_policy: exact(
    {
      flag: 'restart',
      found: ({ HostConfig: { RestartPolicy: policy } }) => [
        (policy.Name || 'no') + (policy.MaximumRetryCount > 0 ? `:${policy.MaximumRetryCount}` : ''),
      ],
    },
    'no',
  ),
  stop_signal: inConfig('stop-signal', 'StopSignal'),
  stop_timeout: inConfig('stop-timeout', 'StopTimeout'),
  init: inHostConfig('init', 'Init'),
  tty: inConfig('tty', 'Tty'),
  stdin_open: inConfig('interactive', 'OpenStdin'),

  privileged: exact(inHostConfig('privileged', 'Privileged')),
  read_only: inHostConfig('read-only', 'ReadonlyRootfs'),
  cap_add: capabilities('cap-add', 'CapAdd'),
  cap_drop: capabilities('cap-drop', 'CapDrop'),
  security_opt: inHostConfig('security-opt', 'SecurityOpt'),
  group_add: inHostConfig('group-add', 'GroupAdd'),
  devices: {
    flag: 'device',
    found: ({ HostConfig }) =>
      HostConfig.Devices.flatMap(({ PathOnHost, PathInContainer }) => [
        PathOnHost,
        `${PathOnHost}:${PathInContainer}`,
      ]),
  },
  pid_mode: inHostConfig('pid', 'PidMode'),
  ipc_mode: inHostConfig('ipc', 'IpcMode'),
  sysctls: inHostConfig('sysctl', 'Sysctls'),

  ulimits: {
    flag: 'ulimit',
    found: ({ HostConfig }) =>
      HostConfig.Ulimits.map(
        ({ Name, Soft, Hard }) => `${Name.replace('RLIMIT_', '').toLowerCase()}=${Soft}:${Hard}`,
      ),
  },
  mem_limit: exact(inHostConfig('memory', 'Memory'), '0'),
  shm_size: inHostConfig('shm-size', 'ShmSize'),
  cpu_shares: inHostConfig('cpu-shares', 'CpuShares'),
  cpuset_cpus: inHostConfig('cpuset-cpus', 'CpusetCpus'),
  pids_limit: inHostConfig('pids-limit', 'PidsLimit'),
  log_driver: { flag: 'log-driver', found: ({ HostConfig }) => [HostConfig.LogConfig.Type] },
  log_opt: { flag: 'log-opt', found: ({ HostConfig }) => pairsOf(HostConfig.LogConfig.Config) },
};

export const wantedOf = (name: string, spec: Spec): readonly string[] =>
  SETTINGS[name]?.wanted?.(spec) ?? itemsOf(spec[name as keyof Spec]);
