import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printBytes, quoteAll } from '../../../src/platform/posix/quote.js';
import { ReplyReader } from '../../../src/platform/shell/reply-reader.js';

const SEED = { seed: 1 };
const run = (script: string) => execFileSync('sh', { input: script });

test('any words reach a program as they are', () => {
  const words = fc
    .sample(
      fc.string({
        unit: fc.oneof(fc.constantFrom(...'\'"\\$`\n ~*!#;&=-'), fc.string({ unit: 'grapheme' })),
      }),
      { ...SEED, numRuns: 300 },
    )
    .map((word) => word.replaceAll('\0', ''));
  expect(
    run(`printf '%s\\0' ${quoteAll(words)}`)
      .toString()
      .split('\0')
      .slice(0, -1),
  ).toEqual(words);
});

test('any bytes are printed as they are', () => {
  const samples = [
    Buffer.from('-v'),
    Buffer.from('\x001%s\\c'),
    ...fc.sample(fc.uint8Array({ maxLength: 200 }), SEED),
  ];
  expect(run(samples.map(printBytes).join('\n'))).toEqual(Buffer.concat(samples));
});

test('a reply reads the same however it is cut into chunks', () => {
  const field = fc.uint8Array({ maxLength: 90 }).map((bytes) => Buffer.from(bytes));
  const part = fc.record({
    word: fc.constantFrom('0', '127', 'skipped'),
    fields: fc.array(field, { minLength: 1 }),
  });
  fc.assert(
    fc.property(fc.array(part), fc.integer({ min: 1, max: 100 }), (parts, size) => {
      const stream = Buffer.concat(
        parts.flatMap(({ word, fields }) =>
          fields.flatMap((bytes, index) => [
            bytes,
            Buffer.from(index < fields.length - 1 ? 'MARK;' : `MARK:${word}\n`),
          ]),
        ),
      );
      const reader = new ReplyReader('MARK');
      const read = [];
      for (let at = 0; at < stream.length; at += size)
        read.push(...reader.push(stream.subarray(at, at + size)));
      expect(read).toEqual(parts);
    }),
    SEED,
  );
});
