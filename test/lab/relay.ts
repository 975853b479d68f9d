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

type Direction = 'up' | 'down';

class Meter {
  bytes = 0;
  trap?: { at: number; action: () => void };
}

export type Relay = Awaited<ReturnType<typeof startRelay>>;

/** `delay` is in milliseconds each way. The relay can take the host's place in an inventory. */
export async function startRelay(target: Target, { delay = 0 } = {}) {
  const links: Link[] = [];
  let silent = false;
  const meters = { up: new Meter(), down: new Meter() };

  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const upstream = connect({ host: target.address, port: target.port, allowHalfOpen: true, noDelay: true });
    const link = { sockets: [client, upstream], silent };
    links.push(link);
    forward(client, upstream, link, delay, meters.up);
    forward(upstream, client, link, delay, meters.down);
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
    /** How many bytes have gone `up` to the host, or `down` from it. */
    bytes: (direction: Direction) => meters[direction].bytes,
    /** Calls `action` once, when exactly `count` more bytes have passed. Without an action, it calls nothing. */
    after(direction: Direction, count: number, action?: () => void) {
      meters[direction].trap = action && { at: meters[direction].bytes + count, action };
    },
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

function forward(from: Socket, to: Socket, link: Link, delay: number, meter: Meter) {
  const pass = (action: () => void) => {
    const deliver = () => link.silent || action();
    if (delay > 0) setTimeout(deliver, delay);
    else deliver();
  };
  const write = (bytes: Buffer) => {
    const { trap } = meter;
    const before = trap ? trap.at - meter.bytes : Infinity;
    meter.bytes += bytes.length;
    if (!trap || before > bytes.length) return to.write(bytes);
    meter.trap = undefined;
    to.write(bytes.subarray(0, before));
    trap.action();
    return link.silent || to.destroyed || to.write(bytes.subarray(before));
  };
  from.on('data', (bytes) => pass(() => write(bytes)));
  from.on('end', () => pass(() => to.end()));
  from.on('error', () => pass(() => to.destroy()));
}
