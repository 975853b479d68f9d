// What every transport promises. A transport joins by calling `transportContract` in its own test file.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import type { Login, Transport } from '../../src/transport/transport.js';
import { drain, run } from './session.js';

/** Larger than any window or pipe on the way. */
const LARGE = 6 * 1024 * 1024;

export function transportContract(create: () => Transport, login: () => Login) {
  test('keeps the two output streams apart and gives the exit status', async () => {
    expect(await run(create(), login(), 'cat; echo err >&2; exit 7', 'out')).toEqual({
      stdout: 'out',
      stderr: 'err\n',
      exitCode: 7,
    });
  });

  test('carries megabytes of any bytes both ways', async () => {
    const bytes = randomBytes(LARGE);
    const { stdout, exitCode } = await run(create(), login(), 'cat', bytes);
    expect([Buffer.from(stdout, 'latin1').equals(bytes), exitCode]).toEqual([true, 0]);
  });

  test('delivers both streams in full when they compete', async () => {
    const flood = (letter) => `head -c ${LARGE} /dev/zero | tr '\\0' ${letter}`;
    const { stdout, stderr } = await run(create(), login(), `${flood('o')} & ${flood('e')} >&2; wait`);
    expect([stdout.length, stderr.length]).toEqual([LARGE, LARGE]);
    expect([/[^o]/.test(stdout), /[^e]/.test(stderr)]).toEqual([false, false]);
  });

  test('answers while its input stays open', async () => {
    const channel = await create().open(login(), 'sh');
    for (const word of ['one', 'two']) {
      channel.stdin.write(`echo ${word}\n`);
      expect(String(await once(channel.stdout, 'data'))).toBe(`${word}\n`);
    }
    channel.stdin.write('exit 3\n');
    expect((await drain(channel)).exitCode).toBe(3);
  });

  test('a killed command has no exit status, and that is no connection error', async () => {
    expect(await run(create(), login(), 'kill -KILL $$')).toEqual({ stdout: '', stderr: '', exitCode: null });
  });

  test('a write that the command never reads still completes', async () => {
    const channel = await create().open(login(), 'exit 2');
    const write = () => new Promise((resolve) => channel.stdin.write(Buffer.alloc(LARGE), resolve));
    const [{ exitCode }] = await Promise.all([drain(channel), write()]);
    await write();
    expect(exitCode).toBe(2);
  });

  test('close ends a running command, and may be repeated', async () => {
    const channel = await create().open(login(), 'cat');
    const result = drain(channel);
    await Promise.all([channel.close(), channel.close()]);
    await channel.close();
    expect((await result).exitCode).toBeNull();
  });

  test('an aborted signal stops the opening, but not an open channel', async () => {
    const reason = new Error('interrupted');
    await expect(create().open(login(), 'true', AbortSignal.abort(reason))).rejects.toBe(reason);

    const controller = new AbortController();
    const channel = await create().open(login(), 'cat', controller.signal);
    controller.abort(reason);
    channel.stdin.end('still here');
    expect(await drain(channel)).toMatchObject({ stdout: 'still here', exitCode: 0 });
  });
}
