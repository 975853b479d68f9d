import { formatCount, LIMITS } from '../input/limits.js';
import { localPath } from '../input/local-path.js';
import type { Node } from '../input/node.js';
import { InputError, type Problem } from '../input/problem.js';
import { Secrets } from '../secrets/index.js';
import type { ValueMap } from '../input/value.js';
import type { OperatorPrompts } from '../transport/operator.js';
import { declare, MOST_PROBLEMS, type Declarations } from './declarations.js';
import type { Inventory, InventoryHost } from './host.js';
import { openHostVars, type HostVars, type RendererLoader } from './host-vars.js';
import { jumpCycle } from './jump.js';
import { resolveMembership } from './membership.js';
import { addressFlaw, userFlaw } from './names.js';
import { createRouter, type HostRoute, type Router } from './route.js';
import { settingsOf, statedIn, type Layer } from './settings.js';
import { readSources } from './sources.js';

export interface InventoryOptions {
  /** Files or folders. A later one is merged over an earlier one. */
  readonly paths: readonly string[];
  /** The project folder. Relative paths start here. */
  readonly root: string;
  /** The values of `--var`, which override all other vars. */
  readonly vars: ValueMap;
  /** The value of `--user`, which overrides the setting. */
  readonly user?: string;
  /** Without it, a templated var cannot be used. */
  readonly loadRenderer?: RendererLoader;
  /** Leave `group_vars/` and `host_vars/` unread. */
  readonly namesOnly?: boolean;
  readonly secrets?: Secrets;
  /** Aborting it kills any inventory program that is still running. */
  readonly stop?: AbortSignal;
  /** Converts a file of another format into tssh's inventory format. */
  readonly translate?: (node: Node, path: string) => Promise<Node>;
  /** Gives further inventory files, which may depend on the names of the hosts and groups in `paths`. */
  readonly supplement?: (
    hosts: readonly string[],
    groups: readonly string[],
  ) => Promise<{ files: readonly Node[]; warnings: readonly Problem[] }>;
  readonly operator?: OperatorPrompts;
  /** The sudo password for hosts that have no `sudo_password`. */
  readonly sudoPassword?: string;
}

/** Reads and merges the inventory. Rejects with one InputError that lists all the problems found. */
export async function loadInventory(options: InventoryOptions): Promise<Inventory> {
  const { root, secrets = new Secrets(root) } = options;
  const flags = flagLayers(options);
  const declared = await readDeclarations(options, secrets);
  const more = await options.supplement?.([...declared.hosts.keys()], [...declared.groups.keys()]);
  for (const file of more?.files ?? []) declare(file, declared, false);
  declared.warnings.push(...(more?.warnings ?? []));
  const { hostsOf, groupsOf } = resolveMembership(declared);
  const layersOf = new Map<string, Layer[]>();
  for (const [name, { layers: own }] of declared.hosts) {
    const inherited = (groupsOf.get(name) ?? []).flatMap((group) => declared.groups.get(group)?.layers ?? []);
    const shared = declared.defaults.concat(inherited).sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
    layersOf.set(name, shared.concat(own, flags));
  }
  const hosts = new Map<string, InventoryHost>();
  const inventory = { hosts, groups: hostsOf, warnings: declared.warnings };
  const vars = await openHostVars(
    { inventory, layersOf, groupsOf, secrets, warnings: declared.warnings },
    options.loadRenderer,
  );
  const router = createRouter(hosts, root);
  for (const [name, { at }] of declared.hosts) {
    const host = hostOf(name, groupsOf.get(name) ?? [], vars, options, router);
    hosts.set(name, host);
    const flaw = addressFlaw(host.login.host);
    if (flaw && !host.error && declared.problems.length < MOST_PROBLEMS) {
      declared.problems.push({
        message: `the name ${JSON.stringify(name)} is also this host's address, so it ${flaw}.`,
        at,
      });
    }
  }
  declared.problems.push(...jumpProblems(hosts, declared), ...vars.problems());
  if (declared.problems.length > 0) throw new InputError('inventory', declared.problems);
  return inventory;
}

function flagLayers({ vars, user }: InventoryOptions): Layer[] {
  const layers: Layer[] = [{ level: '--var', settings: {}, vars }];
  if (user === undefined) return layers;
  const flaw = userFlaw(user);
  if (flaw) throw new InputError('usage', { message: `--user ${flaw}.` });
  return [...layers, { level: '--user', settings: { user } }];
}

async function readDeclarations(
  { paths, root, stop, translate, namesOnly }: InventoryOptions,
  secrets: Secrets,
): Promise<Declarations> {
  const declared: Declarations = {
    defaults: [],
    groups: new Map(),
    hosts: new Map(),
    problems: [],
    warnings: [],
    memberships: 0,
  };
  const reading = { root, secrets, stop, translate, warnings: declared.warnings };
  const read = await Promise.all(paths.map((path) => readSources(path, reading)));
  const sources = read.flatMap((each) => each.sources);
  const ansible = sources.filter((source) => source.kind === 'ansible');
  const unreadable = sources.flatMap((source) => (source.kind === 'unreadable' ? source.problems : []));
  let values = 0;
  for (const source of sources) {
    if (source.kind === 'native') {
      values += countValues(source.node);
      if (values > LIMITS.inventoryValues) {
        const message = `with this file the inventory passes the limit of ${formatCount(LIMITS.inventoryValues)} values.`;
        throw new InputError('inventory', { message, at: source.node.at });
      }
      declare(source.node, declared, source.mayHaveTags);
    } else if (source === ansible[0] && unreadable.length === 0) {
      // Ansible's files make one inventory together, which is merged like a file in the place of the first.
      const own = read.filter((each) => each.sources.some(({ kind }) => kind === 'ansible'));
      const folders = namesOnly ? [] : [...new Set([...own.map(({ folder }) => folder), root])];
      (await import('./ansible/index.js')).declareAnsible(ansible, { folders, root, secrets }, declared);
    }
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
  vars: HostVars,
  { root, operator, sudoPassword }: InventoryOptions,
  router: Router,
): InventoryHost {
  const { layers, error, writtenVars } = vars.settle(name);
  const settings = settingsOf(layers);
  // `sudo_user` turns sudo on, unless that is set. Ansible's `become_user` does not.
  const sudo =
    settings.sudo ||
    (layers.some((layer) => !layer.ansible && layer.settings.sudo_user) &&
      statedIn(layers).sudo === undefined);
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
    sudo,
    sudoUser: sudo && settings.sudo_user !== 'root' ? settings.sudo_user : undefined,
    sudoPassword: settings.sudo_password ?? sudoPassword,
    platform: settings.platform,
    stateDir: settings.state_dir,
    project: settings.project,
    groups,
    layers,
    error,
    writtenVars,
    // Merged on first use, so that a run on one host does not pay for the vars of thousands.
    get vars(): ValueMap {
      return vars.of(name);
    },
  };
  return host;
}
