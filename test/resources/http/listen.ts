import { once } from 'node:events';
import { networkInterfaces } from 'node:os';

/** Starts an HTTP server on the lab's bridge, where its hosts can reach it. Gives its URL. */
export async function listenInLab(server) {
  const { address } = networkInterfaces().lab.find(({ family }) => family === 'IPv4');
  await once(server.listen(0, address), 'listening');
  return `http://${address}:${server.address().port}`;
}
