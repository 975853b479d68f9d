// The arguments of docker_container.running that say how the container is made.
import { z } from 'zod';
import { absolutePath, plainText } from '../../api/arguments.js';
import { atMostOne } from '../../api/exclusive.js';
import { ArgumentError } from '../../api/state.js';
import { bytes, list, pairs, words } from './arguments.js';
import { attachments } from './attachments.js';
import { binds } from './mounts.js';
import { portBindings } from './ports.js';

const [word, on, whole] = [plainText.min(1), z.boolean(), z.int()];

const capabilities = list(z.string().regex(/^\w+$/, 'must be a capability, such as NET_ADMIN')).transform(
  (names) => names.map((name) => name.toUpperCase().replace(/^CAP_/, '')),
);

/** One value stands for both limits. */
const ulimits = list(z.string().regex(/^[a-z]+=-?\d+(?::-?\d+)?$/, 'must be NAME=SOFT:HARD')).transform(
  (items) => items.map((item) => item.replace(/=(-?\d+)$/, '=$1:$1')),
);

const tmpfsMap = z.record(absolutePath, plainText);
const tmpfs = z
  .union([absolutePath, tmpfsMap, z.array(z.union([absolutePath, tmpfsMap]))])
  .transform((given) =>
    [given]
      .flat()
      .flatMap((item) =>
        typeof item === 'string'
          ? item
          : Object.entries(item).map((entry) => entry.filter(Boolean).join(':')),
      ),
  );

const restartPolicy = z
  .string()
  .regex(
    /^(?:no|always|unless-stopped|on-failure(?::\d+)?)$/,
    'must be no, always, unless-stopped, on-failure or on-failure:TIMES',
  )
  .transform((policy) => policy.replace(/:0$/, ''));

const OWN = z
  .object({
    command: words.describe(
      "The command, in place of the image's. A list, or a text that is split into words.",
    ),
    entrypoint: words.describe("The entry point, in the same forms. It also drops the image's command."),
    environment: pairs().describe('Variables, as a map, or a list of maps or `NAME=VALUE`.'),
    labels: pairs('=', { needsValue: false }).describe('Labels, in the same forms.'),
    user: word.describe('The user in the container, or `USER:GROUP`.'),
    working_dir: absolutePath.describe('The working directory in the container.'),
    hostname: word.describe('Its host name.'),
    binds: binds.describe(
      "Mounts, each as `SOURCE:PATH[:OPTIONS]`. The source is a host's path or a volume.",
    ),
    volumes: list(absolutePath).describe('Paths in the container that get an anonymous volume.'),
    tmpfs: tmpfs.describe('Paths that get a tmpfs, or a map from each to its mount options.'),
    port_bindings: portBindings.describe('Published ports, each as `[[ADDRESS:]HOST_PORT:]PORT[/udp]`.'),
    ports: list(
      z.string().regex(/^\d+(?:-\d+)?(?:\/(?:tcp|udp|sctp))?$/, 'must be a port, such as 80 or 53/udp'),
    )
      .transform((ports) => ports.map((port) => (port.includes('/') ? port : `${port}/tcp`)))
      .describe('Ports that are exposed, and not published.'),
    networks: attachments.describe(
      'Its networks, in place of the default one. Each is a name, or maps one to `aliases`, `ipv4_address` and `ipv6_address`.',
    ),
    network_mode: word.describe("`bridge`, `host`, `none`, `container:NAME` or a network's name."),
    dns: list(z.union([z.ipv4(), z.ipv6()])).describe('The addresses of its name servers.'),
    dns_search: list().describe('Its search domains.'),
    extra_hosts: pairs(':').describe('Lines for its `/etc/hosts`, each as `NAME:ADDRESS`.'),
    restart_policy: restartPolicy.describe('`no`, `always`, `unless-stopped` or `on-failure[:TIMES]`.'),
    stop_signal: word.describe('The signal that asks it to stop.'),
    stop_timeout: whole.min(0).describe('The seconds that it then has, before it is killed.'),
    init: on.describe('Run an init process that reaps orphans.'),
    tty: on.describe('Give it a terminal.'),
    stdin_open: on.describe('Keep its standard input open.'),
    privileged: on.describe("Give it all capabilities and the host's devices."),
    read_only: on.describe('Mount its root read-only.'),
    cap_add: capabilities.describe('Capabilities to add.'),
    cap_drop: capabilities.describe('Capabilities to drop.'),
    security_opt: list().describe('Security options, such as `no-new-privileges`.'),
    group_add: list().describe('Further groups of its user.'),
    devices: list(absolutePath).describe("The host's devices that it gets, each as `DEVICE[:PATH[:rwm]]`."),
    pid_mode: word.describe('`host` or `container:NAME`, to share a PID namespace.'),
    ipc_mode: word.describe('The same for the IPC namespace.'),
    sysctls: pairs().describe('Kernel parameters of its namespaces, as a map.'),
    ulimits: ulimits.describe('Resource limits, each as `NAME=SOFT:HARD`.'),
    mem_limit: bytes.describe('The most memory that it may use, such as `512M`.'),
    shm_size: bytes.describe('The size of its `/dev/shm`.'),
    cpu_shares: whole.min(0).describe('Its relative weight for the CPU.'),
    cpuset_cpus: word.describe('The CPUs that it may use, such as `0-3`.'),
    pids_limit: whole.describe('The most processes that it may have.'),
    log_driver: word.describe('The log driver.'),
    log_opt: pairs().describe("The log driver's options, as a map."),
  })
  .partial();

export type Spec = z.output<typeof OWN>;

/** Salt also takes the names of Docker's command line. */
const ALIASES = {
  cmd: 'command',
  env: 'environment',
  label: 'labels',
  workdir: 'working_dir',
  volume: 'volumes',
  publish: 'port_bindings',
  expose: 'ports',
  restart: 'restart_policy',
  interactive: 'stdin_open',
  security_opts: 'security_opt',
  ipc: 'ipc_mode',
  sysctl: 'sysctls',
  ulimit: 'ulimits',
  memory: 'mem_limit',
  cpuset: 'cpuset_cpus',
} as const;

export const specArguments: typeof OWN.shape = {
  ...OWN.shape,
  ...Object.fromEntries(
    Object.entries(ALIASES).map(([alias, name]) => [
      alias,
      OWN.shape[name].describe(`Another name for \`${name}\`.`),
    ]),
  ),
};

/** Gives each argument its own name, and refuses those that contradict each other. */
export function resolved<Args extends Spec>(written: Args): Args {
  const all: Record<string, unknown> = { ...(written as Spec) };
  for (const [alias, name] of Object.entries(ALIASES))
    if (atMostOne(all, [name, alias]) === alias) all[name] = all[alias];
  const args = all as Args;
  const mode = args.network_mode ?? 'bridge';
  if (args.networks?.length && mode !== 'bridge') atMostOne(args, ['networks', 'network_mode']);
  if (args.port_bindings?.length && /^(?:host$|none$|container:)/.test(mode))
    throw new ArgumentError(
      'network_mode',
      `With network_mode ${mode} no port is published. Remove "port_bindings".`,
    );
  return args;
}
