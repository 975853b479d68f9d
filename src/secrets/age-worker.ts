import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import type { AgeIdentities } from './age-identities.js';
import { SecretUnavailable } from '../input/secret.js';

const TIMEOUT_MS = 60_000;

// Secrets are read synchronously, but the age library is asynchronous. So it runs in a worker thread, which
// the main thread waits for with Atomics.wait.
const WORKER = `
import('node:worker_threads').then(({ workerData: { library, port, done } }) => {
  port.on('message', async ({ file, keys }) => {
    let stage = 'library';
    try {
      const decrypter = new (await import(library)).Decrypter();
      stage = 'key';
      for (const key of keys) decrypter.addIdentity(key);
      stage = 'file';
      port.postMessage({ bytes: await decrypter.decrypt(file) });
    } catch (error) {
      port.postMessage({ stage, reason: error.message });
    }
    Atomics.store(done, 0, 1);
    Atomics.notify(done, 0);
  });
});`;

type WorkerReply = { readonly bytes: Uint8Array } | { readonly stage: string; readonly reason: string };

let thread: { readonly port: MessagePort; readonly done: Int32Array } | undefined;

/**
 * Decrypts synchronously. It takes armored text, however YAML has folded or indented it, or the bytes of a
 * binary age file. Throws SecretUnavailable.
 */
export function decryptNow(encrypted: string | Buffer, { place, keys }: AgeIdentities): Uint8Array {
  const file = unarmored(Buffer.from(encrypted));
  const { port, done } = (thread ??= startThread());
  Atomics.store(done, 0, 0);
  port.postMessage({ file, keys });
  Atomics.wait(done, 0, 0, TIMEOUT_MS);
  const reply = receiveMessageOnPort(port)?.message as WorkerReply | undefined;
  if (!reply) {
    // Use a new worker next time, so that a late reply is not mistaken for the reply to the next request.
    thread = undefined;
    throw new SecretUnavailable(`decrypting took more than ${TIMEOUT_MS / 1000} s`);
  }
  if ('bytes' in reply) return reply.bytes;
  // The library's message is not shown, because it would quote the private key.
  if (reply.stage === 'key') throw new SecretUnavailable(`a key in ${place} is damaged`);
  throw new SecretUnavailable(
    reply.reason.includes('no identity matched')
      ? `it was not encrypted for the key in ${place}. Have it encrypted again, with your public key among the recipients`
      : `it cannot be decrypted (${reply.reason})`,
  );
}

function unarmored(bytes: Buffer): Uint8Array {
  const text = bytes.toString('latin1');
  if (text.startsWith('age-encryption.org/')) return new Uint8Array(bytes);
  const body = /-----BEGIN AGE ENCRYPTED FILE-----([^-]*)-----END AGE ENCRYPTED FILE-----/.exec(text)?.[1];
  if (body === undefined)
    throw new SecretUnavailable('it is not the text that "tssh secret encrypt" or "age -a" prints');
  return new Uint8Array(Buffer.from(body, 'base64'));
}

function startThread(): NonNullable<typeof thread> {
  const library = pathToFileURL(createRequire(import.meta.url).resolve('age-encryption')).href;
  const { port1, port2: port } = new MessageChannel();
  const done = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { library, port, done };
  // Node 20 warns that its X25519 is experimental.
  new Worker(WORKER, { eval: true, execArgv: ['--no-warnings'], workerData, transferList: [port] }).unref();
  return { port: port1, done };
}
