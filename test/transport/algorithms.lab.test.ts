import { expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { makeProject } from '../support/index.js';
import { listen, startSshd } from './servers.js';

const host = await startHost('debian');
const POST_QUANTUM = 'KexAlgorithms sntrup761x25519-sha512@openssh.com';

/** Pings a host whose SSH configuration is `config`, and returns its part of the report. */
async function ping(config: string, settings: object) {
  const project = makeProject({ ssh_config: config });
  project.writeInventory({ web1: host }, { ssh_config: project.path('ssh_config'), ...settings });
  return (await project.tssh(['ping', 'web1', '--json'])).json.hosts.web1;
}

test("ssh2 uses only the configuration's algorithms", async () => {
  const { port, log } = startSshd(host, ['LogLevel DEBUG1']);
  const config = `KexAlgorithms ecdh-sha2-nistp384\nCiphers aes192-ctr\nMACs hmac-sha2-512\nHostKeyAlgorithms ssh-ed25519`;
  const report = await ping(config, { port });
  expect([report.status, report.transport]).toEqual(['ok', undefined]);
  expect(log()).toContain('kex: algorithm: ecdh-sha2-nistp384');
  expect(log()).toContain('cipher: aes192-ctr MAC: hmac-sha2-512 ');
});

test.each([
  ['HostKeyAlgorithms ecdsa-sha2-nistp521', {}, 'handshake-failed'],
  ['PubkeyAuthentication no', {}, 'login-refused'],
  [POST_QUANTUM, { transport: 'ssh2' }, 'ssh-config-unusable'],
])('%s is not ignored, with %j', async (config, settings, code) => {
  expect((await ping(config, settings)).error.code).toBe(code);
});

test.each([
  ['the configuration', POST_QUANTUM, [], /none of the KexAlgorithms/],
  ['the server', '', [POST_QUANTUM], /the server requires/],
])('a post-quantum exchange that %s requires goes through OpenSSH', async (_, config, options, because) => {
  expect(await ping(config, { port: startSshd(host, options).port })).toMatchObject({
    status: 'ok',
    transport: { name: 'openssh', because: expect.stringMatching(because) },
  });
});

test.each(['ssh2', 'openssh'])('%s names PerSourcePenalties, and retries only once', async (transport) => {
  const { port, sockets } = await listen((socket) => socket.end('Not allowed at this time\r\n'));
  const { error } = await ping('', { host: '127.0.0.1', port, transport });
  expect(error.message).toMatch(/answered "Not allowed at this time".*PerSourcePenalties/);
  expect(sockets).toHaveLength(2);
});
