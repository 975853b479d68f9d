import { once } from 'node:events';
import { beforeAll, describe, expect, test } from 'vitest';
import { createSsh2Transport } from '../../../src/transport/ssh2/index.js';
import { type LabHost, startHost, startRelay } from '../../lab/index.js';
import { transportContract } from '../contract.js';
import { drain, isolateFromTester, loginOf, run } from '../session.js';

isolateFromTester();

describe.each([
  ['OpenSSH', 'debian'],
  ['dropbear', 'busybox'],
])('ssh2 to %s', (_server, kind) => {
  let host: LabHost;
  beforeAll(async () => {
    host = await startHost(kind);
  });

  transportContract(createSsh2Transport, () => loginOf(host.settings()));

  async function openThroughRelay(more = {}) {
    const relay = await startRelay(host);
    const channel = await createSsh2Transport().open(loginOf(relay.settings(), more), 'echo in; cat');
    await once(channel.stdout, 'data');
    return { relay, channel, result: drain(channel) };
  }

  test('a cut connection is an error, not an end', async () => {
    const { relay, result } = await openThroughRelay();
    relay.cut();
    expect(await result).toMatchObject({ exitCode: null, error: { code: 'connection-lost' } });
  });

  test('a silent peer is given up', async () => {
    const { relay, result } = await openThroughRelay({ silenceTimeoutMs: 2000 });
    relay.goSilent();
    expect((await result).error?.message).toContain('has been silent for 2 s');
  });

  test('a quiet command is not a silent peer', async () => {
    const login = loginOf(host.settings(), { silenceTimeoutMs: 2000 });
    expect(await run(createSsh2Transport(), login, 'sleep 3')).toMatchObject({ exitCode: 0 });
  });

  test('close does not wait for a silent peer', async () => {
    const { relay, channel, result } = await openThroughRelay({ silenceTimeoutMs: 3_600_000 });
    relay.goSilent();
    await channel.close();
    expect((await result).exitCode).toBeNull();
  });

  test('fifty names on one server with default limits all get in', async () => {
    const transport = createSsh2Transport();
    const names = Array.from({ length: 50 }, (_, index) => `web${index}`);
    const results = await Promise.all(
      names.map((name) => run(transport, loginOf(host.settings(), { name }), `printf ${name}`)),
    );
    expect(results.map(({ stdout }) => stdout)).toEqual(names);
  });
});
