import { connect } from 'node:net';
import { wireStrings } from './key-envelope.js';

const TIMEOUT_MS = 2000;
const REQUEST_IDENTITIES = Buffer.from([0, 0, 0, 1, 11]);
/** The reply starts with its length (4 bytes), its type (1) and the number of keys (4). */
const HEADER_BYTES = 9;

/**
 * Lists an SSH agent's public keys in SSH wire format. It asks the agent directly, because ssh2 omits
 * certificates and FIDO keys, which are what the choice of transport looks for.
 */
export function listAgentBlobs(socketPath: string): Promise<Buffer[]> {
  if (socketPath === '') return Promise.resolve([]);
  return new Promise((resolve) => {
    let answer = Buffer.alloc(0);
    const socket = connect(socketPath).setTimeout(TIMEOUT_MS, () => socket.destroy());
    socket.on('data', (chunk) => {
      answer = Buffer.concat([answer, chunk]);
      if (answer.length >= 4 && answer.length >= 4 + answer.readUInt32BE(0)) socket.destroy();
    });
    // Treat a broken agent as having no keys. If the login then fails, the transport reports the agent.
    socket.on('error', () => undefined);
    // Each key is followed by its comment.
    socket.on('close', () =>
      resolve(wireStrings(answer.subarray(HEADER_BYTES)).filter((_, index) => index % 2 === 0)),
    );
    socket.write(REQUEST_IDENTITIES);
  });
}
