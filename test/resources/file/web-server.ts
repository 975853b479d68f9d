import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as plainServer } from 'node:http';
import { createServer as secureServer } from 'node:https';
import { join } from 'node:path';
import { makeFolder } from '../../support/index.js';

/** Serves `pages` on loopback, by http and by https with a certificate of its own. A page is bytes or a handler. */
export async function startWebServer(pages) {
  const folder = makeFolder();
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test';
  execFileSync('openssl', [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'], {
    cwd: folder,
    stdio: 'pipe',
  });
  const asked: string[] = [];
  function serve({ url }, response) {
    asked.push(url);
    const page = pages[url];
    if (typeof page === 'function') page(response);
    else response.writeHead(page ? 200 : 404).end(page);
  }
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder, name)));
  const servers = [plainServer(serve), secureServer({ key, cert }, serve)];
  await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1').unref(), 'listening')));
  const [http, https] = servers.map(
    (server, index) => `http${index ? 's' : ''}://127.0.0.1:${server.address().port}`,
  );
  return { http, https, asked, env: { NODE_EXTRA_CA_CERTS: join(folder, 'cert') } };
}
