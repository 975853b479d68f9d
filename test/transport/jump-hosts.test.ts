import { expect, onTestFinished, test, vi } from 'vitest';
import { JumpHosts } from '../../src/transport/jump-hosts.js';
import { ConnectionError } from '../../src/transport/transport.js';

const login = { name: 'gate', host: '127.0.0.1', port: 22 };

test.each([
  ['that has let us in is asked again after pauses that double', ['in', 'no', 'no', 'in'], [0, 0, 2, 6]],
  ['that never has is asked once', ['no'], [0]],
])('a refusing jump host %s', async (_, answers, seconds) => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const asked = [];
  const jumpHosts = new JumpHosts({
    async logIn() {
      if (answers[asked.push(Date.now() / 1000) - 1] !== 'in')
        throw new ConnectionError('login-refused', 'No.');
    },
    isAlive: () => asked.length > 1,
    close: async () => undefined,
  });
  await jumpHosts.get(login).catch(() => undefined);
  for (let second = 0; second < 20; second++) {
    await jumpHosts.get(login).catch(() => undefined);
    await vi.advanceTimersByTimeAsync(1000);
  }
  expect(asked).toEqual(seconds);
});
