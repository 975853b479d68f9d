import { expect, test } from 'vitest';
import { openSession } from '../../../src/platform/session/resumable-session.js';
import { HostError } from '../../../src/platform/api/probe.js';
import { posix } from '../../../src/platform/posix/index.js';
import { ConnectionError } from '../../../src/transport/transport.js';

// Losses at moments that no relay can aim for. Each entry is one connection attempt: an error, or what its shell says was begun.
async function sessionOver(...connections) {
  const attempts = [];
  const connect = async () => {
    const begun = connections.shift();
    if (begun instanceof Error) throw begun;
    const exchange = async (_, attempt) => {
      attempts.push(attempt);
      if (connections.length > 0) throw new ConnectionError('connection-lost', 'Cut.');
      return { results: [], printed: [] };
    };
    return { platform: posix, boot: 'b', begun, snapshot: {}, roundTrips: 0, exchange, heartbeat() {} };
  };
  return { attempts, session: await openSession(connect, { name: 'web1', job: { id: 'job' } }) };
}

const request = { operations: [{ kind: 'remove', path: '/a' }], batches: [] };

test('a second loss does not set back how far a request has come', async () => {
  const { session, attempts } = await sessionOver(0, 3, 1);
  await session.exchange(request);
  expect(attempts.map(({ begun }) => begun)).toEqual([undefined, 3, 3]);
});

test('a state folder that cannot be used for a moment is waited for', async () => {
  const { session, attempts } = await sessionOver(0, new HostError('mkdir: not found'), 1);
  await session.exchange(request);
  expect(attempts).toHaveLength(2);
});

test('a request that may be repeated does not clear a pending reaction that it adds', async () => {
  const { session, attempts } = await sessionOver(0);
  session.stateFolder.clearPendingReaction('again');
  session.stateFolder.clearPendingReaction('done');
  await session.exchange({
    ...request,
    contexts: new Map([[request.operations[0], { step: 's', pendingReactions: [{ key: 'again' }] }]]),
  });
  expect(attempts[0].cleanup.pendingReactions).toEqual(['done']);
});
