import { homedir } from 'node:os';
import { join } from 'node:path';
import { localPath } from '../input/local-path.js';
import { createSshConfig, type Configured } from '../transport/ssh-config/index.js';
import { ConnectionError, type Login } from '../transport/transport.js';
import type { InventoryHost } from './host.js';
import { hopsBefore, parseHops, type Hop } from './jump.js';
import { statedIn, type Settings } from './settings.js';

/** How a host is reached, with the SSH configuration filled in under the inventory. */
export interface Route {
  readonly login: Login;
  /** Absent for a local host. */
  readonly configured?: Configured;
}

interface Start {
  readonly login: Login;
  /** Without the built-in defaults, which the SSH configuration goes before. */
  readonly stated: Settings;
  /** The host behind a jump host that is not in the inventory. */
  readonly lender?: Login;
  /** The hop before it in a list, which replaces any jump of its own. */
  readonly via?: Login;
}

const MOST_HOPS = 10;

/** Rejects with a ConnectionError. */
export type Router = (host: InventoryHost) => Promise<Route>;

export function createRouter(hosts: ReadonlyMap<string, InventoryHost>, root: string): Router {
  const configOf = createSshConfig();
  const startOf = ({ login, layers = [] }: InventoryHost): Start => ({ login, stated: statedIn(layers) });

  async function follow(start: Start, passed: readonly string[]): Promise<Route> {
    const { stated } = start;
    const { name, host, user, port, transport } = start.login;
    if (transport === 'local') {
      if (passed.length === 0) return { login: start.login };
      throw new ConnectionError('jump-failed', `${name} has transport: local, and cannot be a jump host.`);
    }
    if (passed.length > MOST_HOPS) throw circle([...passed, name]);
    const file =
      stated.ssh_config === 'none' ? 'none' : stated.ssh_config && localPath(stated.ssh_config, root);
    const configured = await configOf({ name, host, user, port, file });
    const login = withLoans(merged(start, configured), start.lender, configured);
    if (start.via) return { login: { ...login, via: start.via }, configured };

    const listed = stated.jump === undefined ? undefined : hopsBefore(name, stated.jump);
    let via: Login | undefined;
    for (const hop of listed ?? configuredHops(configured)) {
      // The configuration's names are ssh's, which knows nothing of the inventory.
      const known = listed && hosts.get(hop.host);
      const next = known ? overridden(startOf(known), hop) : outsider(hop, start);
      via = (await follow({ ...next, via }, [...passed, name])).login;
    }
    return {
      login: { ...login, via, proxyCommand: listed ? undefined : configured.proxyCommand },
      configured,
    };
  }

  return (host) => follow(startOf(host), []);
}

function merged({ login, stated }: Start, configured: Configured): Login {
  const { host, port, user, ssh } = configured;
  return {
    ...login,
    ...{ host, port, user, ssh },
    hostKeyCheck: stated.host_key_check ?? configured.hostKeyCheck ?? login.hostKeyCheck,
    connectTimeoutMs: stated.connect_timeout ?? configured.connectTimeoutMs ?? login.connectTimeoutMs,
    forwardAgent: stated.forward_agent ?? configured.forwardAgent,
  };
}

/** The inventory has no place for such a jump host's key and known_hosts, so it may use those of the host behind it. */
function withLoans(login: Login, lender: Login | undefined, { ssh }: Configured): Login {
  if (!lender) return login;
  const own = ssh.knownHostsFiles ?? [join(homedir(), '.ssh', 'known_hosts')];
  return {
    ...login,
    identityFile: ssh.identityFiles ? undefined : lender.identityFile,
    ssh:
      lender.knownHosts === undefined
        ? ssh
        : { ...ssh, knownHostsFiles: [lender.knownHosts, ...own], hashKnownHosts: false },
  };
}

const overridden = ({ login, stated }: Start, { user, port }: Hop): Start => ({
  stated,
  login: { ...login, user: user ?? login.user, port: port ?? login.port },
});

function outsider({ text, host, user, port }: Hop, behind: Start): Start {
  const { hostKeyCheck, connectTimeoutMs, silenceTimeoutMs, operator } = behind.login;
  const { ssh_config, connect_timeout } = behind.stated;
  return {
    login: { name: text, host, user, port, hostKeyCheck, connectTimeoutMs, silenceTimeoutMs, operator },
    stated: { ssh_config, connect_timeout },
    lender: behind.lender ?? behind.login,
  };
}

function configuredHops({ proxyJump = 'none' }: Configured): Hop[] {
  const hops = parseHops(proxyJump);
  if (hops) return hops;
  const message = `ProxyJump ${JSON.stringify(proxyJump)} in the SSH configuration is not a list of [user@]host[:port].`;
  throw new ConnectionError('ssh-config-unusable', message);
}

function circle(names: readonly string[]): ConnectionError {
  const again = names.findIndex((name, index) => names.indexOf(name) < index);
  const shown = again < 0 ? names : names.slice(0, again + 1);
  return new ConnectionError(
    'jump-failed',
    `The jump hosts lead on and on: ${shown.join(' via ')}. Give the outermost "ProxyJump none" or "jump: none".`,
  );
}
