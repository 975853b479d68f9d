import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { failure } from '../settle.js';
import { listenInLab } from './listen.js';

let base, seen;
const hosts = {};
const server = createServer((request, response) => {
  void text(request).then((body) => {
    const { url, method, headers } = request;
    seen.push({ url, method, headers, body });
    if (url === '/moved') response.writeHead(302, { location: '/fine' }).end();
    else if (url === '/sick' || (url === '/waking' && seen.length < 3))
      response.writeHead(503).end('starting');
    else response.end('{"version": 42}');
  });
});

beforeAll(async () => {
  [hosts.curl, hosts.wget] = await Promise.all([startHost('sysvinit'), startHost('busybox')]);
  base = await listenInLab(server);
});
beforeEach(() => void (seen = []));
afterAll(() => void server.close());

test.each(['curl', 'wget'])('with %s, it waits for a good answer and reports no change', async (client) => {
  const { apply } = sceneOn(hosts[client]);
  const states = `
waking: { http.wait_for_successful_query: { name: '${base}/waking', request_interval: 0.1 } }
moved: { http.query: { name: '${base}/moved', match: '"version": 4[0-9]', match_type: pcre } }
expected: { http.query: { name: '${base}/sick', status: [500, 503] } }
sick: { http.wait_for_successful_query: { name: '${base}/sick?token=secret', status: 204, wait_for: 1 } }
other: { http.query: { name: '${base}/fine', match: '4[0-9]' } }
closed: { http.query: { name: 'http://127.0.0.1:1/' } }
`;
  expect([(await apply(states, '--dry-run')).report.status, seen]).toEqual(['ok', []]);
  const { steps } = await apply(states);
  expect(steps).toMatchObject({
    waking: { status: 'ok', comment: `${base}/waking answered 200` },
    moved: { status: 'ok' },
    expected: { status: 'ok' },
    sick: failure('/sick did not answer as wanted within 1 s: status 200'),
    other: failure('no match in its body'),
    closed: failure(/no answer.*connect/i),
  });
  expect(steps.sick.ms).toBeGreaterThanOrEqual(1000);
  expect(seen.filter(({ url }) => url === '/waking')).toHaveLength(3);
  expect(hosts[client].sh('ls -A /tmp')).not.toContain('tssh');
});

test('a request arrives as written, and says so where it needs curl', async () => {
  const data = '@/etc/passwd "a\\b"\nurl = x';
  const request = {
    name: `${base}/hook`,
    method: 'put',
    data,
    header_dict: { 'X-Key': 'a"b' },
    username: 'me',
    password: 'p:w',
  };
  const states = JSON.stringify({ hook: { 'http.query': request } });
  expect((await sceneOn(hosts.wget).apply(states)).steps.hook).toMatchObject(failure('no "curl"'));
  expect((await sceneOn(hosts.curl).apply(states)).code).toBe(0);
  expect(seen).toMatchObject([
    { method: 'PUT', body: data, headers: { 'x-key': 'a"b', authorization: `Basic ${btoa('me:p:w')}` } },
  ]);
});
