import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeFile } from '../../../src/resources/files/edit/encoding.js';
import { editOf } from './edit-of.js';

const RUNS = { seed: 3, numRuns: 150 };
const ENCODINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(text, 'latin1'),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
];
const BLOCK = { marker_start: '<', marker_end: '>', content: 'k=2' };

/** Each turns some lines into others. Nothing in the lines around them matches. */
const EDITS = [
  ['file.replace', { pattern: '^k=\\d$', repl: 'k=2' }, ['k=1'], ['k=2']],
  ['file.replace', { pattern: '^k=1\\n', repl: '' }, ['k=1', 'z'], ['z']],
  ['file.blockreplace', BLOCK, ['<', 'k=1', '>'], ['<', 'k=2', '>']],
  ['file.blockreplace', { ...BLOCK, append_if_not_found: true }, 'end', ['<', 'k=2', '>']],
  ['file.append', { text: 'k=2\nz' }, 'end', ['k=2', 'z']],
  ['file.prepend', { text: 'k=2' }, 'start', ['k=2']],
  ['file.line', { mode: 'ensure', content: 'z', before: 'k=1' }, ['k=1'], ['z', 'k=1']],
  ['file.line', { mode: 'replace', content: 'k=2', match: 'k=' }, ['k=1'], ['k=2']],
  ['file.line', { mode: 'delete', match: 'k=' }, ['k=1', 'z'], ['z']],
  ['file.keyvalue', { key: 'k', value: '2' }, ['k=1'], ['k=2']],
  ['file.comment', { regex: 'k=' }, ['k=1'], ['#k=1']],
  ['file.uncomment', { regex: 'k=' }, ['#k=1'], ['k=1']],
  ['ini.options_present', { sections: { s: { k: '2' } } }, ['[s]', 'k=1', '[t]'], ['[s]', 'k=2', '[t]']],
  ['ini.options_absent', { sections: { s: ['k'] } }, ['[s]', 'k=1', '[t]'], ['[s]', '[t]']],
];

const line = fc.string({ unit: fc.constantFrom(...'ab \t#=\\$é\xa0\x85'), maxLength: 5 });
const files = fc.record({
  encode: fc.constantFrom(...ENCODINGS),
  above: fc.array(line, { maxLength: 5 }),
  below: fc.array(line, { maxLength: 5 }),
  ends: fc.array(fc.constantFrom('\n', '\r\n'), { minLength: 1, maxLength: 3 }),
  open: fc.boolean(),
});

test.each(EDITS)('%s with %j changes no other byte, and only once', async (name, args, from, to) => {
  const edit = await editOf(name, args);
  await fc.assert(
    fc.asyncProperty(files, async ({ encode, above, below, ends, open }) => {
      const ended = (lines, offset) =>
        lines.map((text, at) => text + ends[(at + offset) % ends.length]).join('');
      const head = from === 'start' ? '' : ended(['a', ...above], 0);
      const tail = from === 'end' ? '' : ended(['a', ...below], 1) + (open ? 'a' : '');
      const old = Array.isArray(from) ? from.map((text) => text + ends[0]).join('') : '';
      const once = await edit(encode(head + old + tail));

      // A new line takes the usual end, which is open only where the ends are mixed.
      const middles = to.reduce(
        (texts, text) => texts.flatMap((start) => ends.map((end) => start + text + end)),
        [''],
      );
      const allowed = from.length === to.length && Array.isArray(from) ? middles.slice(0, 1) : middles;
      expect(allowed.map((middle) => encode(head + middle + tail).toString('latin1'))).toContain(
        once.toString('latin1'),
      );
      expect(await edit(once)).toEqual(once);
    }),
    RUNS,
  );
});

test('any bytes that count as text come back as they were', () => {
  const piece = fc.oneof(
    fc.uint8Array({ min: 0x7f, maxLength: 4 }),
    fc.string({ unit: 'grapheme', maxLength: 2 }).map((text) => Buffer.from(text)),
    fc.constant(Buffer.of(0xed, 0xb2, 0x80)),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const bytes = Buffer.concat([Buffer.from('a'), ...pieces]);
      const { text, encode } = decodeFile(bytes);
      expect(encode(text)).toEqual(bytes);
    }),
    { ...RUNS, numRuns: 1000 },
  );
});
