import { connect } from 'node:net';
import { wireStrings } from './key-envelope.js';

const TIMEOUT_MS = 2000;
const REQUEST_IDENTITIES = Buffer.from([0, 0, 0, 1, 11]);
/** The answer's length, its type and the count of keys. */
const HEADER_BYTES = 9;

/** All of an agent's keys in wire form. ssh2 leaves out the certificates and FIDO keys that this is for. */
export function listAgentBlobs(socketPath: string): Promise<Buffer[]> {
  if (socketPath === '') return Promise.resolve([]);
  return new Promise((resolve) => {
    let answer = Buffer.alloc(0);
    const socket = connect(socketPath).setTimeout(TIMEOUT_MS, () => socket.destroy());
    socket.on('data', (chunk) => {
      answer = Buffer.concat([answer, chunk]);
      if (answer.length >= 4 && answer.length >= 4 + answer.readUInt32BE(0)) socket.destroy();
    });
    // A broken agent has no keys. The transport says so if the login then fails.
    socket.on('error', () => undefined);
    // Each key is followed by its comment.
    socket.on('close', () =>
      resolve(wireStrings(answer.subarray(HEADER_BYTES)).filter((_, index) => index % 2 === 0)),
    );
    socket.write(REQUEST_IDENTITIES);
  });
}
