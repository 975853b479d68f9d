import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quote } from '../../src/platform/posix/quote.js';
import { MASK, Masker } from '../../src/secrets/masker.js';

const SECRET = `Zq9'"\\ $ü<&>Kx7`;
const base64 = (text: string) => Buffer.from(text).toString('base64');

function maskerOf(...secrets: string[]) {
  const masker = new Masker();
  for (const secret of secrets) masker.learn(secret);
  return masker;
}

test.each([
  [SECRET, MASK],
  [JSON.stringify(SECRET), `"${MASK}"`],
  [JSON.stringify(SECRET).replace('ü', '\\u00fc'), `"${MASK}"`],
  [quote(SECRET), `'${MASK}'`],
  [JSON.stringify(quote(SECRET)), `"'${MASK}'"`],
  [quote(quote(SECRET)), `''\\''${MASK}'\\'''`],
  [base64(SECRET), MASK],
  [base64(`${SECRET}\n`), MASK],
  [encodeURIComponent(SECRET), MASK],
  [SECRET.toUpperCase(), MASK],
])('%s is masked', (form, expected) => {
  expect(maskerOf(SECRET).mask(`a\n${form} b`)).toBe(`a\n${expected} b`);
});

test('base64 is masked at any offset, across its line ends', () => {
  for (let before = 40; before < 60; before++) {
    const wrapped = base64(`${'.'.repeat(before)}${SECRET}...`).replace(/.{76}/g, '$&\n');
    const left = maskerOf(SECRET).mask(wrapped).replace(MASK, '');
    expect(wrapped.length - left.length).toBeGreaterThanOrEqual(Buffer.byteLength(SECRET));
  }
});

test('the lines of a secret are masked when they are indented or marked', () => {
  expect(maskerOf('first line\nsecond line').mask('+first line\n+second line')).toBe(`+${MASK}\n+${MASK}`);
});

test('secrets that overlap leave nothing of either', () => {
  expect(maskerOf('abcdef', 'defghi', 'x').mask('-abcdefghi-x-')).toBe(`-${MASK}-${MASK}-`);
});

test('an output that was cut inside a secret does not begin with its end', () => {
  const filler = '.'.repeat(65_000);
  expect(maskerOf('correct horse').mask(`ct horse${filler}`)).toBe(MASK + filler);
});

test('the beginning of a secret is masked where a message has cut it short', () => {
  const masker = maskerOf('postgres://app:hunter2@db/shop');
  expect(masker.mask('not "postgres://app:hunt..." nor postgres://app')).toBe(
    `not "${MASK}..." nor postgres://app`,
  );
});

test('however a text is cut into pieces, it is masked as a whole', () => {
  const masker = maskerOf('abab', 'bca', SECRET);
  const word = fc.constantFrom('a', 'b', 'ab', 'c', ' ', '.\n', SECRET, base64(SECRET));
  fc.assert(
    fc.property(fc.array(word), fc.integer({ min: 1, max: 9 }), (words, size) => {
      const text = words.join('');
      const stream = masker.stream();
      let shown = '';
      for (let at = 0; at < text.length; at += size) shown += stream.push(text.slice(at, at + size));
      expect(shown + stream.end()).toBe(masker.mask(text));
    }),
    { seed: 6, numRuns: 500 },
  );
});

test('a finished line is not held back for a letter, and the rest of a wrapped secret is still masked', () => {
  const stream = maskerOf('swordfish').stream();
  expect([stream.push('3 apples\n'), stream.push('wordfish!'), stream.push(' sw'), stream.end()]).toEqual([
    '3 apples\n',
    `${MASK}!`,
    ' ',
    'sw',
  ]);
});
