import { createChooser, type Chooser } from './choice.js';
import { EarlySockets } from './early-sockets.js';
import { createKnownHosts } from './known-hosts/index.js';
import { createLocalTransport } from './local.js';
import type { OpensshTransport } from './openssh/index.js';
import type { Login, Transport } from './transport.js';
import { untilAborted } from './until-aborted.js';

interface Transports extends Transport {
  readonly choose: Chooser;
  /** Opens the first TCP connection on the login's route, unless a program makes that one. It sends nothing. */
  connectEarly(login: Login): Promise<void>;
  loadSsh2(): Promise<unknown>;
}

/** Opens each login with the transport that suits it. A transport is loaded when a host first needs it. */
export function createTransports(): Transports {
  const knownHosts = createKnownHosts();
  const choose = createChooser(knownHosts);
  const earlySockets = new EarlySockets();
  const loaded: { ssh2?: Promise<Transport>; openssh?: Promise<OpensshTransport> } = {};
  const openssh = (): Promise<OpensshTransport> =>
    (loaded.openssh ??= import('./openssh/index.js').then(({ createOpensshTransport }) =>
      createOpensshTransport(),
    ));
  const transports = {
    openssh,
    local: () => Promise.resolve(createLocalTransport()),
    ssh2: () =>
      (loaded.ssh2 ??= import('./ssh2/index.js').then(({ createSsh2Transport }) =>
        createSsh2Transport({
          knownHosts,
          earlySockets,
          async tunnelThrough(jumpHost) {
            return (await choose(jumpHost)).name === 'openssh'
              ? (await openssh()).through(jumpHost)
              : undefined;
          },
        }),
      )),
  };

  async function connectEarly(login: Login): Promise<void> {
    if ((await choose(login)).name !== 'ssh2' || login.proxyCommand !== undefined) return;
    await (login.via ? connectEarly(login.via) : earlySockets.open(login));
  }

  return {
    choose,
    connectEarly,
    loadSsh2: transports.ssh2,
    async open(login, command, signal) {
      const { name } = await untilAborted(choose(login), AbortSignal.any(signal ? [signal] : []));
      return (await transports[name]()).open(login, command, signal);
    },
    async close() {
      earlySockets.close();
      await (await loaded.ssh2)?.close();
      await (await loaded.openssh)?.close();
    },
  };
}
