// A TCP relay on loopback that stands for a bad network between tssh and a host.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { afterThisFile } from '../support/clean-up.js';
import { makeFolder } from '../support/folder.js';
import type { LabHost } from './host/start.js';

type Target = Pick<LabHost, 'name' | 'address' | 'port' | 'hostKey' | 'settings'>;

interface Link {
  sockets: Socket[];
  silent: boolean;
}

export type Relay = Awaited<ReturnType<typeof startRelay>>;

/** `delay` is in milliseconds each way. The relay can take the host's place in an inventory. */
export async function startRelay(target: Target, { delay = 0 } = {}) {
  const links: Link[] = [];
  let silent = false;

  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const upstream = connect({ host: target.address, port: target.port, allowHalfOpen: true, noDelay: true });
    const link = { sockets: [client, upstream], silent };
    links.push(link);
    forward(client, upstream, link, delay);
    forward(upstream, client, link, delay);
  });
  const address = '127.0.0.1';
  await once(server.listen(0, address), 'listening');
  const { port } = server.address() as AddressInfo;

  const knownHostsFile = join(makeFolder(), 'known_hosts');
  writeFileSync(knownHostsFile, `[${address}]:${port} ${target.hostKey}\n`);

  const cut = () => links.flatMap((link) => link.sockets).forEach((socket) => socket.destroy());
  const stop = async () => {
    cut();
    await new Promise((resolve) => server.close(resolve));
  };
  afterThisFile(stop);

  return {
    name: target.name,
    address,
    port,
    hostKey: target.hostKey,
    settings: (user?: string) => ({
      ...target.settings(user),
      host: address,
      port,
      known_hosts: knownHostsFile,
    }),
    /** How many connections it has accepted. */
    connections: () => links.length,
    /** Closes the open connections. New ones still work. */
    cut,
    /** Drops everything, closes included, on open and new connections. */
    goSilent() {
      silent = true;
      for (const link of links) link.silent = true;
    },
    /** Lets new connections work again. The silenced ones have lost bytes, and stay silent. */
    resume() {
      silent = false;
    },
    stop,
  };
}

function forward(from: Socket, to: Socket, link: Link, delay: number) {
  const pass = (action: () => void) => {
    const deliver = () => link.silent || action();
    if (delay > 0) setTimeout(deliver, delay);
    else deliver();
  };
  from.on('data', (bytes) => pass(() => to.write(bytes)));
  from.on('end', () => pass(() => to.end()));
  from.on('error', () => pass(() => to.destroy()));
}
