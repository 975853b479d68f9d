// What every platform must do, whatever its shell. Only sessions are used, so any host will serve.
import { afterAll, beforeAll, describe } from 'vitest';
import { commandContract } from './contract/commands.js';
import { fileContract } from './contract/files.js';
import { reconnectingContract } from './contract/reconnecting.js';
import { benchOn, type Subject } from './contract/bench.js';

export function platformContract(start: () => Promise<Subject>) {
  const bench = {} as Awaited<ReturnType<typeof benchOn>>;
  beforeAll(async () => {
    Object.assign(bench, await benchOn(await start()));
  });
  afterAll(() => bench.close());

  describe('files', () => fileContract(bench));
  describe('commands', () => commandContract(bench));
  describe('the state folder', () => reconnectingContract(bench));
}
