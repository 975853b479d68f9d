import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import type { LabHost } from '../lab/index.js';
import { afterThisFile, makeFolder } from '../support/index.js';

export function makeKey(options: string[] = [], path = join(makeFolder(), 'key')) {
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', path, ...options]);
  const fingerprint = execFileSync('ssh-keygen', ['-lf', `${path}.pub`], { encoding: 'utf8' }).split(' ')[1];
  return { path, line: readFileSync(`${path}.pub`, 'utf8').trim(), fingerprint };
}

let nextPort = 2200;

/** A further sshd on a lab host. An entry without a port covers it, so the host's known_hosts still serves. */
export function startSshd(host: LabHost, options: string[]) {
  const port = ++nextPort;
  const log = `/var/log/sshd-${port}.log`;
  host.sh(`/usr/sbin/sshd -p ${port} -E ${log} ${options.map((option) => `-o '${option}'`).join(' ')}
    until grep -q listening ${log}; do sleep 0.05; done`);
  return { port, log: () => host.read(log).toString() };
}

/** A loopback port where something other than an SSH server listens. */
export async function listen(serve: (socket: Socket) => void) {
  const sockets: Socket[] = [];
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    serve(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = async () => {
    for (const socket of sockets) socket.destroy();
    await new Promise((resolve) => server.close(resolve));
  };
  afterThisFile(stop);
  return { port: (server.address() as AddressInfo).port, sockets, stop };
}
