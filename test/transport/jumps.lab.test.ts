import { once } from 'node:events';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createTransports } from '../../src/transport/index.js';
import type { TransportName } from '../../src/transport/transport.js';
import { type LabHost, startHost, startRelay } from '../lab/index.js';
import { makeKey, startSshd } from './servers.js';
import { drain, isolateFromTester, loginOf, run, tryLogin } from './session.js';

let bastion: LabHost;
let target: LabHost;

isolateFromTester();
beforeAll(async () => {
  [bastion, target] = await Promise.all([startHost('debian'), startHost('busybox')]);
});

const WHENCE = 'printf %s "${SSH_CONNECTION%% *}"';

describe.each<[TransportName, TransportName, number]>([
  ['ssh2', 'ssh2', 50],
  ['ssh2', 'openssh', 8],
  ['openssh', 'openssh', 8],
])('%s behind a jump host on %s', (transport, outer, crowd) => {
  function scene(settings = bastion.settings('plain'), more = {}) {
    const transports = createTransports();
    onTestFinished(() => transports.close());
    const via = loginOf(settings, { name: 'gate', transport: outer, ...more });
    return { transports, via, login: (own = {}) => loginOf(target.settings(), { transport, via, ...own }) };
  }

  test(`${crowd} hosts share one connection, which is opened again once it has dropped`, async () => {
    const relay = await startRelay(bastion);
    const { transports, login } = scene(relay.settings('plain'));
    const everyone = async (length) => {
      const results = await Promise.all(Array.from({ length }, () => run(transports, login(), WHENCE)));
      expect(results.map(({ stdout }) => stdout)).toEqual(Array(length).fill(bastion.address));
    };
    await everyone(crowd);
    expect(relay.connections()).toBe(1);

    const channel = await transports.open(login(), 'echo in; cat');
    await once(channel.stdout, 'data');
    relay.cut();
    expect((await drain(channel)).error?.code).toBe('connection-lost');
    await everyone(3);
    expect(relay.connections()).toBe(2);
  });

  test('jump hosts nest', async () => {
    const { transports, via } = scene();
    const inner = loginOf(target.settings(), { transport: outer, via });
    const result = await run(transports, loginOf(bastion.settings(), { transport, via: inner }), WHENCE);
    expect(result.stdout).toBe(target.address);
  });

  test('a refusal names the hop, and is not repeated for each host behind it', async () => {
    const relay = await startRelay(bastion);
    const { transports, via } = scene(relay.settings('plain'), { identityFile: makeKey().path });
    const inner = loginOf(target.settings(), { name: 'inner', transport: outer, via });
    for (const last of [via, inner]) {
      expect(await tryLogin(transports, loginOf(target.settings(), { transport, via: last }))).toEqual({
        code: 'jump-failed',
        message: expect.stringMatching(
          /^At the jump host gate \(login-refused\): .* refused the login as plain/,
        ),
      });
    }
    expect(relay.connections()).toBe(1);
  });

  test('a jump host that will not or cannot forward is named', async () => {
    const strict = scene(undefined, { port: startSshd(bastion, ['AllowTcpForwarding no']).port });
    expect(await tryLogin(strict.transports, strict.login())).toEqual({
      code: 'jump-failed',
      message: expect.stringMatching(/jump host gate did not reach .*AllowTcpForwarding/),
    });
    const { transports, login } = scene();
    expect(await tryLogin(transports, login({ port: 9 }))).toEqual({
      code: outer === 'ssh2' ? 'connection-refused' : 'jump-failed',
      message: expect.stringContaining(`The jump host gate did not reach ${target.address} port 9`),
    });
  });
});
