import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { beforeAll, expect, test } from 'vitest';
import { makeProject } from '../../support/index.js';
import { startWebServer } from './web-server.js';

const PASSWORD = 'open/sesame';
const CREDENTIALS = `ann:${encodeURIComponent(PASSWORD)}`;

/** A forward proxy on loopback that needs a password. It answers a CONNECT by the user "lost" with 404. */
async function startProxy() {
  const forwarded: string[] = [];
  const loginOf = ({ headers }) => atob(headers['proxy-authorization']?.slice('Basic '.length) ?? '');
  const server = createServer((request, response) => {
    if (loginOf(request) !== `ann:${PASSWORD}`) return response.writeHead(407).end();
    forwarded.push(`GET ${request.url}`);
    get(request.url, { agent: false }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
  });
  server.on('connect', (request, client) => {
    const login = loginOf(request);
    if (login !== `ann:${PASSWORD}`)
      return client.end(`HTTP/1.1 ${login === 'lost:' ? 404 : 407} No\r\n\r\n`);
    forwarded.push(`CONNECT ${request.url}`);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(client, connect(Number(request.url.split(':')[1]), '127.0.0.1'), client, () => {});
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { server, forwarded, address: `127.0.0.1:${server.address().port}` };
}

let web, proxy, proxyUrl;
beforeAll(async () => {
  web = await startWebServer({
    '/page': 'hello',
    '/moved': (response) => response.writeHead(302, { location: `${web.https}/page` }).end(),
  });
  proxy = await startProxy();
  proxyUrl = `http://${CREDENTIALS}@${proxy.address}`;
});

/** Applies one `file.managed` for each source, with the local transport in a temporary folder. */
async function download(sources, env) {
  const project = makeProject();
  const local = { transport: 'local', state_dir: project.path('state') };
  const paths = sources.map((_, index) => project.path(`file${index}`));
  const steps = sources.map((source, index) => [
    paths[index],
    { 'file.managed': [{ source }, { skip_verify: true }] },
  ]);
  project.write('inventory/hosts.yaml', JSON.stringify({ hosts: { here: local } }));
  project.write('states/top.yaml', "'*': [get]\n");
  project.write('states/get.yaml', JSON.stringify(Object.fromEntries(steps)));
  proxy.forwarded.length = 0;
  const { stdout, stderr } = await project.tssh(['apply', 'here', '--json'], {
    env: { ...web.env, DEBUG: '*', ...env },
  });
  expect(stdout + stderr).not.toMatch(/sesame|Basic /);
  return {
    output: stdout + stderr,
    files: paths.map((path) => (existsSync(path) ? readFileSync(path, 'utf8') : null)),
    forwarded: proxy.forwarded.toSorted(),
  };
}

test('http goes through HTTP_PROXY, and https through a tunnel of HTTPS_PROXY', async () => {
  const env = { HTTP_PROXY: proxyUrl, https_proxy: `${CREDENTIALS}@${proxy.address}` };
  expect(await download([`${web.http}/page`, `${web.https}/page`], env)).toMatchObject({
    files: ['hello', 'hello'],
    forwarded: [`CONNECT ${new URL(web.https).host}`, `GET ${web.http}/page`],
  });
});

test('NO_PROXY exempts a server, and a redirect chooses the proxy again', async () => {
  const env = {
    HTTP_PROXY: proxyUrl,
    HTTPS_PROXY: proxyUrl,
    NO_PROXY: `.invalid, ${new URL(web.http).host}`,
  };
  expect(await download([`${web.http}/moved`], env)).toMatchObject({
    files: ['hello'],
    forwarded: [`CONNECT ${new URL(web.https).host}`],
  });
});

test('HTTP_PROXY and ALL_PROXY do not apply to https', async () => {
  expect(await download([`${web.http}/moved`], { HTTP_PROXY: proxyUrl, ALL_PROXY: proxyUrl })).toMatchObject({
    files: ['hello'],
    forwarded: [`GET ${web.http}/moved`],
  });
});

test("the server's certificate is checked inside the tunnel", async () => {
  const { files, output } = await download([`${web.https}/page`], {
    HTTPS_PROXY: proxyUrl,
    NODE_EXTRA_CA_CERTS: '',
  });
  expect(files).toEqual([null]);
  expect(output).toContain('self-signed certificate');
});

test('a dead proxy is named, and is not bypassed', async () => {
  const { server, address } = await startProxy();
  await once(server.close(), 'close');
  const dead = `http://${CREDENTIALS}@${address}`;
  const { files, output } = await download([`${web.http}/page`, `${web.https}/page`], {
    HTTP_PROXY: dead,
    HTTPS_PROXY: dead,
  });
  expect(files).toEqual([null, null]);
  for (const variable of ['HTTP_PROXY', 'HTTPS_PROXY'])
    expect(output).toContain(`through the proxy http://${address} of ${variable}: connect ECONNREFUSED`);
});

test("a proxy's refusal is not taken for the server's answer", async () => {
  const env = { HTTP_PROXY: `ann:sesame@${proxy.address}`, HTTPS_PROXY: `lost@${proxy.address}` };
  const { files, output } = await download([`${web.http}/page`, [`${web.https}/page`, 'top.yaml']], env);
  expect(files).toEqual([null, null]);
  expect(output).toContain('of HTTP_PROXY: HTTP 407');
  expect(output).toContain('of HTTPS_PROXY: the proxy refused the connection with HTTP 404');
});

test('a value that is no HTTP proxy is refused without being quoted', async () => {
  const env = {
    HTTP_PROXY: `http://127.0.0.1:1/sesame@${proxy.address}`,
    HTTPS_PROXY: `socks5://${CREDENTIALS}@${proxy.address}`,
  };
  const { files, output } = await download([`${web.http}/page`, `${web.https}/page`], env);
  expect(files).toEqual([null, null]);
  for (const variable of Object.keys(env)) expect(output).toContain(`/page: ${variable} must be http://`);
});
