import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterThisFile } from '../../support/index.js';

/** Serves files by path on loopback, where only the controller can reach them. */
export async function serveFiles(files: Record<string, string | Uint8Array>) {
  const requests: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    requests.push(url);
    const body = files[url.replace(/\?.*/, '')];
    response.writeHead(body === undefined ? 404 : 200).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterThisFile(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
