import fc from 'fast-check';
import { expect, test } from 'vitest';
import { equalityClasses } from '../../src/views/commands/equality-classes.js';
import { compileChunks } from '../../src/views/commands/compile.js';
import { jsonPieces } from '../../src/views/text/json-pieces.js';
import { dim, indent, paint } from '../../src/views/text/line.js';
import { OutputBuffer } from '../../src/views/text/output-buffer.js';
import { printableJson } from '../../src/views/text/printable.js';
import { quoted } from '../../src/views/text/quoted.js';
import { HOSTILE } from './events.js';

const seeded = { seed: 1, numRuns: 300 };
const anyText = fc.string({ unit: fc.constantFrom(...HOSTILE, '漢', '👩', '\t', ' ', '\n', '\r\n', '\x7f') });

test('a page holds what painting its lines would give', () => {
  const holds = (text, colour, times) => {
    const page = new OutputBuffer(colour);
    page.add(2, [dim(text), text]);
    page.quote(3, text.repeat(times));
    const lines = [...indent(2, [[dim(text), text]]), ...indent(3, quoted(text.repeat(times)))];
    expect(page.take().toString()).toBe(lines.map((line) => `${paint(line, colour)}\n`).join(''));
  };
  fc.assert(fc.property(anyText, fc.boolean(), fc.constantFrom(1, 2), holds), seeded);
  holds('a long line of 漢字\n', false, 10_000);
});

test("a document's pieces are its JSON", () => {
  const hosts = fc.dictionary(fc.oneof(anyText, fc.constantFrom('hosts', '7', '__proto__')), fc.jsonValue());
  const holds = (document) => {
    expect([...jsonPieces(document)].join('')).toBe(`${printableJson(document)}\n`);
  };
  fc.assert(fc.property(fc.record({ first: fc.record({ hosts }), hosts, last: anyText }), holds), seeded);
  const large = { hosts: { a: 'x'.repeat(70_000), b: 'y'.repeat(70_000) } };
  holds(large);
  expect([...jsonPieces(large)]).toHaveLength(3);
});

test('lists are of one kind exactly if they are equal', () => {
  const item = fc.oneof(fc.constant({ n: 0 }), fc.record({ n: fc.nat(1) }));
  const holds = (lists) => {
    const firstLike = (keys) => keys.map((key) => keys.indexOf(key));
    expect(firstLike(equalityClasses(lists))).toEqual(firstLike(lists.map((list) => JSON.stringify(list))));
  };
  fc.assert(fc.property(fc.array(fc.array(item, { maxLength: 3 })), holds), seeded);
});

test('a host is printed among others as it is alone, whatever their steps share', () => {
  const label = { function: 'cmd.run', sls: 'main' };
  const step = fc
    .record({
      id: fc.constantFrom('a', 'b'),
      name: fc.constantFrom('a', 'b'),
      args: fc.constantFrom({}, { name: 'a' }, { cwd: '/' }),
      content: fc.constantFrom(undefined, 'one\ntwo'),
    })
    .map((own) => ({ ...label, ...own }));
  const anyStep = fc.oneof(fc.constant({ ...label, id: 'c', name: 'c', args: {} }), step);
  const printed = (hosts) =>
    Buffer.concat([...compileChunks({ error: null, hosts: Object.fromEntries(hosts) }, false)]).toString();
  const holds = (lists) => {
    const hosts = lists.map((steps, index) => [
      `web${index}`,
      { status: 'ok', error: null, steps: [...steps, { ...label, id: `${index}`, name: '', args: {} }] },
    ]);
    expect(printed(hosts)).toBe(hosts.map((host) => printed([host])).join('\n'));
  };
  fc.assert(fc.property(fc.array(fc.array(anyStep, { maxLength: 11 }), { maxLength: 4 }), holds), seeded);
});
