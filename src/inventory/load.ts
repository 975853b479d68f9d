import { formatCount, LIMITS } from '../input/limits.js';
import { localPath } from '../input/local-path.js';
import type { Node } from '../input/node.js';
import { InputError, type Problem } from '../input/problem.js';
import { Secrets } from '../secrets/index.js';
import { mergeMaps, type ValueMap } from '../input/value.js';
import type { OperatorPrompts } from '../transport/operator.js';
import { declare, MOST_PROBLEMS, type Declarations } from './declarations.js';
import { listFiles, parseFile } from './files.js';
import type { Inventory, InventoryHost } from './host.js';
import { jumpCycle } from './jump.js';
import { resolveMembership } from './membership.js';
import { addressFlaw } from './names.js';
import { createRouter, type HostRoute, type Router } from './route.js';
import { settingsOf, type Layer } from './settings.js';

export interface InventoryOptions {
  /** Files or folders. A later one is merged over an earlier one. */
  readonly paths: readonly string[];
  /** The project folder. Relative paths start here. */
  readonly root: string;
  /** The values of `--var`, which override all other vars. */
  readonly vars: ValueMap;
  readonly secrets?: Secrets;
  /** Aborting it kills any inventory program that is still running. */
  readonly stop?: AbortSignal;
  /** Converts a file of another format into tssh's inventory format. */
  readonly translate?: (node: Node, path: string) => Promise<Node>;
  readonly operator?: OperatorPrompts;
  /** The sudo password for hosts that have no `sudo_password`. */
  readonly sudoPassword?: string;
}

/** Reads and merges the inventory. Rejects with one InputError that lists all the problems found. */
export async function loadInventory(options: InventoryOptions): Promise<Inventory> {
  const { paths, root, vars, secrets = new Secrets(root) } = options;
  const declared = await readDeclarations(
    paths.flatMap((path) => listFiles(path, root)),
    root,
    secrets,
    options,
  );
  const { hostsOf, groupsOf } = resolveMembership(declared);
  const flags: Layer = { level: '--var', settings: {}, vars };
  const hosts = new Map<string, InventoryHost>();
  const router = createRouter(hosts, root);
  for (const [name, { at, layers: own }] of declared.hosts) {
    const groups = groupsOf.get(name) ?? [];
    const inherited = groups.flatMap((group) => declared.groups.get(group)?.layers ?? []);
    const host = hostOf(name, groups, declared.defaults.concat(inherited, own, flags), options, router);
    hosts.set(name, host);
    const flaw = addressFlaw(host.login.host);
    if (flaw && declared.problems.length < MOST_PROBLEMS) {
      declared.problems.push({
        message: `the name ${JSON.stringify(name)} is also this host's address, so it ${flaw}.`,
        at,
      });
    }
  }
  declared.problems.push(...jumpProblems(hosts, declared));
  if (declared.problems.length > 0) throw new InputError('inventory', declared.problems);
  return { hosts, groups: hostsOf };
}

async function readDeclarations(
  files: readonly string[],
  root: string,
  secrets: Secrets,
  { stop, translate }: InventoryOptions,
): Promise<Declarations> {
  const declared: Declarations = {
    defaults: [],
    groups: new Map(),
    hosts: new Map(),
    problems: [],
    memberships: 0,
  };
  const unreadable: Problem[] = [];
  let values = 0;
  const nodeIn = async (file: string): Promise<Node> => {
    const node = await parseFile(file, root, secrets, stop);
    return translate ? translate(node, file) : node;
  };
  // Read all files concurrently, so that inventory programs run in parallel.
  for (const read of await Promise.allSettled(files.map(nodeIn))) {
    if (read.status === 'rejected') {
      if (!(read.reason instanceof InputError)) throw read.reason;
      unreadable.push(...read.reason.problems);
      continue;
    }
    const node = read.value;
    values += countValues(node);
    if (values > LIMITS.inventoryValues) {
      const message = `with this file the inventory passes the limit of ${formatCount(LIMITS.inventoryValues)} values.`;
      throw new InputError('inventory', { message, at: node.at });
    }
    declare(node, declared);
  }
  // Stop here. Without that file, its hosts would also be reported as missing from their groups.
  if (unreadable.length > 0) throw new InputError('inventory', [...unreadable, ...declared.problems]);
  return declared;
}

/** Reports only the first cycle of jump hosts, because every host on it would report the same one. */
function jumpProblems(hosts: ReadonlyMap<string, InventoryHost>, declared: Declarations): Problem[] {
  const jumpOf = (name: string): string | undefined =>
    hosts.get(name)?.layers?.findLast(({ settings }) => settings.jump)?.settings.jump;
  for (const [name, { at }] of declared.hosts) {
    const circle = jumpCycle(name, jumpOf)?.join(' via ');
    if (circle)
      return [{ message: `the jump hosts go in a circle: ${circle}. Give the outermost "jump: none".`, at }];
  }
  return [];
}

function countValues(node: Node): number {
  if (node.kind === 'scalar') return 1;
  const children = node.kind === 'list' ? node.items : [...node.entries.values()].map((entry) => entry.node);
  return children.reduce((sum, child) => sum + countValues(child), 1);
}

function hostOf(
  name: string,
  groups: readonly string[],
  layers: readonly Layer[],
  { root, operator, sudoPassword }: InventoryOptions,
  router: Router,
): InventoryHost {
  const settings = settingsOf(layers);
  let vars: ValueMap | undefined;
  let route: Promise<HostRoute> | undefined;
  const host: InventoryHost = {
    name,
    login: {
      name,
      host: settings.host ?? name,
      port: settings.port,
      user: settings.user,
      identityFile: settings.identity_file && localPath(settings.identity_file, root),
      password: settings.password,
      knownHosts: settings.known_hosts && localPath(settings.known_hosts, root),
      hostKeyCheck: settings.host_key_check,
      connectTimeoutMs: settings.connect_timeout,
      silenceTimeoutMs: settings.keepalive_timeout,
      transport: settings.transport,
      operator,
    },
    route: () => (route ??= router(host)),
    sudo: settings.sudo,
    sudoPassword: settings.sudo_password ?? sudoPassword,
    platform: settings.platform,
    stateDir: settings.state_dir,
    groups,
    layers,
    // Merged on first use, so that a run on one host does not pay for the vars of thousands.
    get vars(): ValueMap {
      return (vars ??= layers.flatMap((layer) => layer.vars ?? []).reduce(mergeMaps, new Map()));
    },
  };
  return host;
}
