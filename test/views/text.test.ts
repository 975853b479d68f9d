import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { clip, pad } from '../../src/views/text/columns.js';
import { hostRanges } from '../../src/views/text/host-ranges.js';
import { printable, printableJson } from '../../src/views/text/printable.js';
import { duration } from '../../src/views/text/units.js';
import { ACTS_ON_TERMINAL, HOSTILE } from './events.js';

const seeded = { seed: 1, numRuns: 300 };
const anyText = fc.string({
  unit: fc.oneof(fc.constantFrom(...HOSTILE, '漢', '\t'), fc.string({ unit: 'binary', maxLength: 1 })),
});

test('what would act on a terminal is spelled out, and the rest is left alone', () => {
  expect(printable(HOSTILE)).toBe('a\\x1b[2J\\x1b]0;x\\x07\\x9b1m\\r\\u202e\\u2028\\nFORGED');
  expect(printable('é\t漢 👩‍💻 C:\\new')).toBe('é\t漢 👩‍💻 C:\\new');
});

test('JSON keeps its value and holds nothing that acts on a terminal', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const json = printableJson({ [text]: [text] });
      expect(JSON.parse(json)).toEqual({ [text]: [text] });
      expect(json).not.toMatch(ACTS_ON_TERMINAL);
    }),
    seeded,
  );
});

test('clipped text is never wider than asked', () => {
  fc.assert(
    fc.property(anyText, fc.integer({ min: 1, max: 12 }), (text, columns) => {
      expect(stringWidth(clip(text, columns))).toBeLessThanOrEqual(columns);
    }),
    seeded,
  );
  expect(clip('漢字漢字', 6)).toBe('漢字…');
  expect(pad('漢', 4)).toBe('漢  ');
});

test.each([
  ['web1 web2', 'web1, web2'],
  ['web03 web01 db1 web02 web05', 'db1, web[01:03], web05'],
  ['web8 web9 web10 web11', 'web[8:11]'],
  ['a1.example a2.example a3.example a4.test', 'a[1:3].example, a4.test'],
  ['web1 web02 web3 mail', 'mail, web1, web02, web3'],
])('hosts %s are named %s', (names, expected) => {
  expect(hostRanges(names.split(' '))).toBe(expected);
});

test('ranges name exactly the hosts that they were given', () => {
  const name = fc.tuple(fc.constantFrom('a', 'a0', 'b'), fc.nat(12), fc.constantFrom('', '.x'));
  const expand = (part: string) => {
    const [, before, from, to, after] = /^(.*)\[(\d+):(\d+)\](.*)$/.exec(part) ?? [];
    if (!from) return [part];
    const numbers = Array.from({ length: Number(to) - Number(from) + 1 }, (_, i) => Number(from) + i);
    return numbers.map((number) => before + String(number).padStart(from.length, '0') + after);
  };
  fc.assert(
    fc.property(fc.array(name, { minLength: 1, maxLength: 60, size: 'max' }), (parts) => {
      const names = [...new Set(parts.map((part) => part.join('')))];
      expect(hostRanges(names).split(', ').flatMap(expand).sort()).toEqual(names.sort());
    }),
    seeded,
  );
});

test('durations round up into the next unit', () => {
  expect([0, 999.4, 999.6, 59_960, 125_000].map(duration)).toEqual([
    '0ms',
    '999ms',
    '1.0s',
    '1m00s',
    '2m05s',
  ]);
});
