import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connectFailure } from '../../../src/transport/failures.js';
import { createHandshakeQueue } from '../../../src/transport/handshake-queue.js';
import { createSsh2Transport } from '../../../src/transport/ssh2/index.js';
import { listen } from '../servers.js';
import { isolateFromTester, loginOf, tryLogin } from '../session.js';

isolateFromTester();

const loginAt = (port: number, more = {}) => loginOf({ host: '127.0.0.1', port, user: 'deploy' }, more);

test('a closed port is a refused connection', async () => {
  const { port, stop } = await listen(() => {});
  await stop();
  expect(await tryLogin(createSsh2Transport(), loginAt(port))).toEqual({
    code: 'connection-refused',
    message: expect.stringContaining(`127.0.0.1 port ${port}`),
  });
});

test.each([
  [{ code: 'ENOTFOUND', syscall: 'getaddrinfo' }, 'name-not-found'],
  [{ code: 'EAI_AGAIN', syscall: 'getaddrinfo' }, 'name-not-found'],
  [{ code: 'EHOSTUNREACH', syscall: 'connect' }, 'network-unreachable'],
  [{ code: 'ETIMEDOUT', syscall: 'connect' }, 'connect-timeout'],
])('%o is %s', (fields, code) => {
  const error = Object.assign(new Error('failed'), fields);
  expect(connectFailure({ host: 'web1', port: 22 }, error).code).toBe(code);
  expect(connectFailure({ host: 'web1', port: 22 }, new AggregateError([error])).code).toBe(code);
});

test('a mute endpoint is waited for once, however many names it has', async () => {
  const { port, sockets } = await listen(() => {});
  const transport = createSsh2Transport();
  const login = loginAt(port, { connectTimeoutMs: 500 });
  const results = await Promise.all(Array.from({ length: 100 }, () => tryLogin(transport, login)));
  expect(new Set(results.map(({ code }) => code))).toEqual(new Set(['connect-timeout']));
  expect(sockets.length).toBeLessThanOrEqual(5);
});

test('a login that waited for its turn still gets its whole timeout', async () => {
  const { port, sockets } = await listen(() => {});
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const transport = createSsh2Transport();
  const connected = async (count: number) => {
    while (sockets.length < count) await setImmediate();
  };
  for (let slot = 0; slot < 5; slot++) void tryLogin(transport, loginAt(port, { connectTimeoutMs: 1000 }));
  await connected(5);
  const ended = vi.fn();
  const last = tryLogin(transport, loginAt(port, { connectTimeoutMs: 1500 })).finally(ended);

  await vi.advanceTimersByTimeAsync(1000);
  await connected(6);
  await vi.advanceTimersByTimeAsync(1499);
  expect(ended).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect((await last).code).toBe('connect-timeout');
});

test('an endpoint that was dead is tried again by a later caller', async () => {
  const queue = createHandshakeQueue();
  const shakeHands = vi.fn(() => Promise.resolve({ kind: 'unanswered', error: 'down' } as const));
  await queue(1000, shakeHands);
  await queue(1000, shakeHands);
  expect(shakeHands).toHaveBeenCalledTimes(2);
});

test('one refused login is not passed on to those who wait', async () => {
  const queue = createHandshakeQueue();
  const errors = Array.from({ length: 20 }, (_, index) => index);
  const outcomes = errors.map((error) => queue(1000, () => Promise.resolve({ kind: 'failed', error })));
  expect(await Promise.all(outcomes)).toEqual(errors.map((error) => ({ kind: 'failed', error })));
});

test('a server of another protocol fails the handshake', async () => {
  const { port } = await listen((socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n'));
  expect(await tryLogin(createSsh2Transport(), loginAt(port))).toEqual({
    code: 'handshake-failed',
    message: expect.stringContaining('without an SSH greeting'),
  });
});

test('a drop after the greeting is not retried', async () => {
  const { port, sockets } = await listen((socket) => socket.resume().end('SSH-2.0-brief\r\n'));
  expect((await tryLogin(createSsh2Transport(), loginAt(port))).code).toBe('handshake-failed');
  expect(sockets).toHaveLength(1);
});

test('an abort ends both the handshakes under way and those that wait', async () => {
  const { port, sockets } = await listen((socket) => socket.resume());
  const transport = createSsh2Transport();
  const controller = new AbortController();
  const login = loginAt(port, { connectTimeoutMs: 3_600_000 });
  const opens = Promise.allSettled(
    Array.from({ length: 20 }, () => transport.open(login, 'true', controller.signal)),
  );
  await expect.poll(() => sockets.length).toBe(5);

  const reason = new Error('interrupted');
  controller.abort(reason);
  expect(await opens).toEqual(Array(20).fill({ status: 'rejected', reason }));
  await expect.poll(() => sockets.map((socket) => socket.destroyed)).toEqual(Array(5).fill(true));
});
