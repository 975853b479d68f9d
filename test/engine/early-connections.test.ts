import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { apply } from '../../src/engine/commands/apply.js';
import { defineState, openProject, right, z } from '../../src/index.js';
import { makeFolder } from '../support/index.js';
import { listen } from '../transport/servers.js';
import { isolateFromTester } from '../transport/session.js';

isolateFromTester();

/** Sends a banner, and hangs up on a client that answers. */
async function startServer() {
  const received: string[] = [];
  const server = await listen((socket: Socket) => {
    socket.on('data', (bytes) => {
      received.push(String(bytes));
      socket.end();
    });
    socket.write('SSH-2.0-test\r\n');
  });
  const settings = { host: '127.0.0.1', port: server.port, ssh_config: 'none', host_key_check: 'accept-new' };
  const connected = () => expect.poll(() => server.sockets.length).toBe(1);
  const closed = () => expect.poll(() => server.sockets.every((socket) => socket.closed)).toBe(true);
  return { ...server, received, settings, connected, closed };
}

/** Applies a tree whose check waits for `duringCheck`. */
async function applyTo(hosts: object, duringCheck: () => unknown, { isRefused = false, ...options } = {}) {
  const waits = defineState({
    name: 'slow.check',
    summary: 'Delays the check.',
    platforms: ['posix'],
    schema: z.strictObject({ name: z.string() }),
    prepare: async () => void (await duringCheck()),
    check: async () => right(),
  });
  const dir = makeFolder({
    'inventory/hosts.yaml': JSON.stringify({ hosts }),
    'states/top.yaml': "'*': [main]\n",
    'states/main.yaml': `a: slow.check\n${isRefused ? 'b: file.manged\n' : ''}`,
  });
  const prompter = { hidden: vi.fn(), confirm: vi.fn() };
  const project = await openProject({ dir, functions: [waits], prompter });
  const result = await apply(project, { targets: ['*'], ...options }).catch((error) => error);
  expect([prompter.hidden.mock.calls, prompter.confirm.mock.calls]).toEqual([[], []]);
  return result;
}

test('a refused tree has sent nothing on its one connection to a server, and closes it', async () => {
  const server = await startServer();
  const hosts = { a: server.settings, b: server.settings };
  const error = await applyTo(hosts, server.connected, { isRefused: true });
  expect(error).toMatchObject({ code: 'states', message: expect.stringContaining('file.manged') });
  await server.closed();
  expect([server.sockets.length, server.received]).toEqual([1, []]);
  expect(existsSync(join(process.env.HOME, '.ssh'))).toBe(false);
});

test.each([{ parallel: 1 }, { batch: 1 }, { splayMs: 10 }])('%o connects to no host early', async (pace) => {
  const servers = [await startServer(), await startServer()];
  const hosts = { a: servers[0].settings, b: servers[1].settings };
  expect((await applyTo(hosts, () => sleep(50), { isRefused: true, ...pace })).code).toBe('states');
  expect(servers.flatMap(({ sockets }) => sockets)).toEqual([]);
});

test('the login takes the early connection, which leads to the jump host if there is one', async () => {
  const [jump, target] = [await startServer(), await startServer()];
  const hosts = { jump: jump.settings, a: { ...target.settings, jump: 'jump' } };
  await applyTo(hosts, jump.connected, { targets: ['a'] });
  expect([jump.sockets[0].bytesRead > 0, target.sockets.length]).toEqual([true, 0]);
  expect(jump.received[0]).toMatch(/^SSH-2.0-/);
});

// sshd closes a connection at the end of its LoginGraceTime.
test.each(['resetAndDestroy', 'destroy'])(
  'a connection that the server ends during the check (%s) is made again',
  async (end) => {
    const server = await startServer();
    await applyTo({ a: server.settings }, async () => {
      await server.connected();
      server.sockets[0][end]();
      await server.closed();
    });
    expect([server.sockets.length, server.received[0]]).toEqual([2, expect.stringMatching(/^SSH-2.0-/)]);
  },
);

test('a host that the run never reaches is not left connected', async () => {
  const [server, stop] = [await startServer(), new AbortController()];
  const interrupt = () => server.connected().then(() => stop.abort());
  const report = await applyTo({ a: server.settings }, interrupt, { stop: stop.signal });
  await server.closed();
  expect([report.hosts.a.status, server.received]).toEqual(['skipped', []]);
});
