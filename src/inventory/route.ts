import { homedir } from 'node:os';
import { join } from 'node:path';
import { localPath } from '../input/local-path.js';
import { createSshConfig, type HostConfig, type SshOption } from '../transport/ssh-config/index.js';
import { ConnectionError, type Login } from '../transport/transport.js';
import type { InventoryHost } from './host.js';
import { hopsBefore, parseHops, type Hop } from './jump.js';
import { statedIn, type Settings } from './settings.js';

/** How a host is reached: its jump hosts, and its login with the SSH configuration filling what is unset. */
export interface HostRoute {
  readonly login: Login;
  /** Absent for a local host. */
  readonly configured?: HostConfig;
}

/** A host or jump host, before the SSH configuration is applied. */
interface RouteStart {
  readonly login: Login;
  /**
   * The settings that the inventory states. Built-in defaults are left out, as the SSH configuration beats
   * them.
   */
  readonly stated: Settings;
  readonly sshOptions?: readonly SshOption[];
  /** For a jump host that is not in the inventory: the host that is reached through it. */
  readonly destination?: Login;
  /** The previous hop in the `jump` list. It replaces any `jump` setting of this host's own. */
  readonly via?: Login;
}

const MOST_HOPS = 10;

/** Resolves a host's route. Rejects with a ConnectionError. */
export type Router = (host: InventoryHost) => Promise<HostRoute>;

export function createRouter(hosts: ReadonlyMap<string, InventoryHost>, root: string): Router {
  const configOf = createSshConfig();
  function startOf({ login, layers = [], error }: InventoryHost, isHop: boolean): RouteStart {
    if (error) throw error;
    // `--user` is for the targets. A jump host keeps its own user.
    const stated = statedIn(isHop ? layers.filter(({ level }) => level !== '--user') : layers);
    const sshOptions = layers.flatMap((layer) => layer.sshOptions ?? []);
    return { login: { ...login, user: stated.user }, stated, sshOptions };
  }

  async function follow(start: RouteStart, passed: readonly string[]): Promise<HostRoute> {
    const { stated } = start;
    const { name, host, user, port, transport } = start.login;
    if (transport === 'local') {
      if (passed.length === 0) return { login: start.login };
      throw new ConnectionError('jump-failed', `${name} has transport: local, and cannot be a jump host.`);
    }
    if (passed.length > MOST_HOPS) throw cycleError([...passed, name]);
    const file =
      stated.ssh_config === 'none' ? 'none' : stated.ssh_config && localPath(stated.ssh_config, root);
    const configured = await configOf({ name, host, user, port, file, given: start.sshOptions });
    const login = withDestinationKeys(merged(start, configured), start.destination, configured);
    if (start.via) return { login: { ...login, via: start.via }, configured };

    const listed = stated.jump === undefined ? undefined : hopsBefore(name, stated.jump);
    let via: Login | undefined;
    for (const hop of listed ?? configuredHops(configured)) {
      // Only hops of `jump` are looked up in the inventory. Those of ProxyJump mean what they mean to ssh.
      const known = listed && hosts.get(hop.host);
      const next = known ? overridden(startOf(known, true), hop) : hopOutsideInventory(hop, start);
      via = (await follow({ ...next, via }, [...passed, name])).login;
    }
    return {
      login: { ...login, via, proxyCommand: listed ? undefined : configured.proxyCommand },
      configured,
    };
  }

  return async (host) => follow(startOf(host, false), []);
}

function merged({ login, stated }: RouteStart, configured: HostConfig): Login {
  const { host, port, user, ssh } = configured;
  return {
    ...login,
    ...{ host, port, user, ssh },
    hostKeyCheck: stated.host_key_check ?? configured.hostKeyCheck ?? login.hostKeyCheck,
    connectTimeoutMs: stated.connect_timeout ?? configured.connectTimeoutMs ?? login.connectTimeoutMs,
    forwardAgent: stated.forward_agent ?? configured.forwardAgent,
  };
}

/** A jump host outside the inventory has no settings, so it may use its destination's key and known_hosts. */
function withDestinationKeys(login: Login, destination: Login | undefined, { ssh }: HostConfig): Login {
  if (!destination) return login;
  const own = ssh.knownHostsFiles ?? [join(homedir(), '.ssh', 'known_hosts')];
  return {
    ...login,
    identityFile: ssh.identityFiles ? undefined : destination.identityFile,
    ssh:
      destination.knownHosts === undefined
        ? ssh
        : { ...ssh, knownHostsFiles: [destination.knownHosts, ...own], hashKnownHosts: false },
  };
}

const overridden = ({ login, ...rest }: RouteStart, { user, port }: Hop): RouteStart => ({
  ...rest,
  login: { ...login, user: user ?? login.user, port: port ?? login.port },
});

function hopOutsideInventory({ text, host, user, port }: Hop, behind: RouteStart): RouteStart {
  const { hostKeyCheck, connectTimeoutMs, silenceTimeoutMs, operator } = behind.login;
  const { ssh_config, connect_timeout } = behind.stated;
  return {
    login: { name: text, host, user, port, hostKeyCheck, connectTimeoutMs, silenceTimeoutMs, operator },
    stated: { ssh_config, connect_timeout },
    destination: behind.destination ?? behind.login,
  };
}

function configuredHops({ proxyJump = 'none' }: HostConfig): Hop[] {
  const hops = parseHops(proxyJump);
  if (hops) return hops;
  const message = `ProxyJump ${JSON.stringify(proxyJump)} in the SSH configuration is not a list of [user@]host[:port].`;
  throw new ConnectionError('ssh-config-unusable', message);
}

function cycleError(names: readonly string[]): ConnectionError {
  const again = names.findIndex((name, index) => names.indexOf(name) < index);
  const shown = again < 0 ? names : names.slice(0, again + 1);
  return new ConnectionError(
    'jump-failed',
    `The jump hosts lead on and on: ${shown.join(' via ')}. Give the outermost "ProxyJump none" or "jump: none".`,
  );
}
