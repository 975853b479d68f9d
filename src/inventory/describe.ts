import { didYouMean } from '../input/did-you-mean.js';
import type { Entry, Node } from '../input/node.js';
import { InputError } from '../input/problem.js';
import { MASK, Secret } from '../secrets/index.js';
import { isList, isMap, toJson, type Json, type Value } from '../input/value.js';
import type { TransportChoice } from '../transport/choice.js';
import { textOf, type Login, type Password } from '../transport/transport.js';
import { configuredSources } from './configured-sources.js';
import type { Inventory } from './host.js';
import type { HostRoute } from './route.js';
import { settingsOf, statedIn, type Layer } from './settings.js';
import { Appended, VarTemplate } from './tags.js';
import { failuresIn } from './vars.js';

/** Where a value came from. */
export type SettingSource = {
  readonly level: Layer['level'] | 'built-in' | 'ssh_config' | 'chosen';
  /** For the level `chosen`: why tssh chose this transport. */
  readonly because?: string;
  readonly group?: string;
  readonly file?: string;
  readonly line?: number;
  /** Set for a var that is made by a template. */
  readonly template?: true;
  /** For a list with `!append`: where the items before those came from. */
  readonly appendedTo?: SettingSource;
};

/** A host's effective settings, under their names in the inventory. Null means that nothing sets one. */
export type HostDescription = {
  readonly host: string;
  readonly port: number | null;
  readonly user: string | null;
  readonly identity_file: string | null;
  readonly password: string | null;
  readonly known_hosts: string | null;
  readonly host_key_check: string;
  readonly connect_timeout: string;
  readonly keepalive_timeout: string;
  readonly ssh_config: string | null;
  readonly jump: string | null;
  readonly proxy_command: string | null;
  readonly transport: string | null;
  readonly sudo: boolean;
  readonly sudo_user: string | null;
  readonly sudo_password: string | null;
  readonly forward_agent: boolean | null;
  readonly platform: string | null;
  readonly state_dir: string | null;
  readonly project: string | null;
  /** Why tssh cannot connect with these settings. */
  readonly error?: string;
  readonly groups: readonly string[];
  readonly vars: Json;
  /**
   * Where each setting (`port`) and each var, down to the values inside maps (`vars.nginx.port`), came from.
   */
  readonly sources: Readonly<Record<string, SettingSource>>;
};

interface DescribeOptions {
  readonly route?: HostRoute;
  readonly choice?: TransportChoice;
  readonly showSecrets?: boolean;
}

export function describeHost(
  inventory: Inventory,
  name: string,
  { route, choice, showSecrets }: DescribeOptions = {},
): HostDescription {
  const host = inventory.hosts.get(name);
  if (!host) {
    const message = `there is no host ${JSON.stringify(name)}.${didYouMean(name, inventory.hosts.keys())}`;
    throw new InputError('target', { message });
  }
  const { layers = [] } = host;
  const { login } = route ?? host;
  const shown = (password: Password | undefined): string | null =>
    password === undefined ? null : (showSecrets && textOf(password)) || MASK;
  const { sudo_user: sudoUser, ...always } = settingsOf(layers);
  const settings = { ...always, ...(host.sudo && sudoUser !== undefined && { sudo_user: sudoUser }) };
  const settingSources = Object.keys({ host: login.host, ...settings }).map(
    (key): [string, SettingSource] => [
      key,
      sourceOf(
        layers.findLast((layer) => key in layer.settings),
        [key],
      ),
    ],
  );
  const vars = host.writtenVars?.() ?? host.vars;
  const [failure] = failuresIn(vars);
  if (failure) throw failure;
  const varSources = leafPaths(vars).map((path): [string, SettingSource] => [
    ['vars', ...path].join('.'),
    varSource(layers, path),
  ]);
  return {
    host: login.host,
    port: login.port ?? null,
    user: login.user ?? null,
    identity_file: login.identityFile ?? login.ssh?.identityFiles?.join(', ') ?? null,
    password: shown(login.password),
    known_hosts: login.knownHosts ?? login.ssh?.knownHostsFiles?.join(', ') ?? null,
    host_key_check: login.hostKeyCheck === 'accept-new' ? 'accept-new' : 'strict',
    connect_timeout: `${login.connectTimeoutMs / 1000}s`,
    keepalive_timeout: `${login.silenceTimeoutMs / 1000}s`,
    ssh_config: settings.ssh_config ?? null,
    jump: hopsOf(login).join(',') || (settings.jump && (route ? 'none' : settings.jump)) || null,
    proxy_command: login.proxyCommand ?? null,
    transport: choice?.name ?? settings.transport ?? null,
    sudo: host.sudo,
    sudo_user: host.sudoUser ?? null,
    sudo_password: shown(host.sudoPassword),
    forward_agent: login.forwardAgent ?? settings.forward_agent ?? null,
    platform: host.platform ?? null,
    state_dir: host.stateDir ?? null,
    project: host.project ?? null,
    groups: host.groups,
    ...(host.error && { error: host.error.message }),
    vars: showSecrets ? toJson(vars) : withoutSecrets(vars),
    sources: Object.fromEntries([
      ...settingSources,
      ...(route ? configuredSources(route, statedIn(layers)) : []),
      ...(choice?.because === undefined
        ? []
        : [['transport', { level: 'chosen', because: choice.because }] as const]),
      ...varSources,
    ]),
  };
}

const hopsOf = ({ via }: Login): string[] => (via ? [...hopsOf(via), via.name] : []);

/** Converts a value to JSON with each secret masked, without fetching any. */
function withoutSecrets(value: Value): Json {
  if (value instanceof Secret) return MASK;
  if (isList(value)) return value.map(withoutSecrets);
  if (!isMap(value)) return value.value;
  return Object.fromEntries([...value].map(([key, item]) => [key, withoutSecrets(item)]));
}

function leafPaths(value: Value): string[][] {
  if (!isMap(value)) return [];
  return [...value].flatMap(([key, inner]) => {
    const below = leafPaths(inner);
    return below.length === 0 ? [[key]] : below.map((path) => [key, ...path]);
  });
}

/** Returns what a layer has at `path`, or the template on the way there, with the path to that. */
function writtenAt({ vars }: Layer, path: readonly string[]): [Value, string[]] | undefined {
  let value: Value | undefined = vars;
  for (const [index, key] of path.entries()) {
    value = isMap(value) ? value.get(key) : undefined;
    if (value instanceof VarTemplate) return [value, path.slice(0, index + 1)];
  }
  return value && [value, [...path]];
}

function varSource(layers: readonly Layer[], path: readonly string[]): SettingSource {
  const index = layers.findLastIndex((layer) => writtenAt(layer, path));
  const layer = layers[index];
  const [value, inLayer = path] = (layer && writtenAt(layer, path)) ?? [];
  const source = sourceOf(layer, ['vars', ...inLayer]);
  if (value instanceof VarTemplate) return { ...source, template: true };
  const appendedTo = value instanceof Appended ? varSource(layers.slice(0, index), path) : undefined;
  return appendedTo && appendedTo.level !== 'built-in' ? { ...source, appendedTo } : source;
}

function entryAt(node: Node | undefined, [key = '', ...rest]: readonly string[]): Entry | undefined {
  const entry = node?.kind === 'map' ? node.entries.get(key) : undefined;
  return rest.length === 0 ? entry : entryAt(entry?.node, rest);
}

function sourceOf(layer: Layer | undefined, path: readonly string[]): SettingSource {
  if (!layer) return { level: 'built-in' };
  const at = entryAt(layer.node, path)?.keyAt;
  return {
    level: layer.level,
    ...(layer.group && { group: layer.group }),
    ...(at && { file: at.file, line: at.line }),
  };
}
