import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSaltYaml, TextCache, SaltYamlError } from '../../src/salt/yaml/index.js';

const BODIES = [
  ...['', ' x', ' x\n  y', ' "x', ' x"', ' [x,', ' x]', ' &a x', ' *a', ' !!str', ' x # y\n# z\n'],
  ...[
    ' |\n  x\n',
    ' |+\n  x\n',
    ' >-',
    '\n- x\n- y',
    '\n  k: x\n  <<: { j: y }',
    '\n\tx',
    '\n|\n x',
    '\n---',
  ],
];

function outcome(text, shift, states?) {
  const locate = (line) => ({ file: 'f', line: line + (line > 3 ? shift : 0), text: '' });
  try {
    const node = parseSaltYaml(text, locate, undefined, states);
    return JSON.stringify(node, (_, part) => (part instanceof Map ? [...part] : part));
  } catch (error) {
    if (!(error instanceof SaltYamlError)) throw error;
    return `${error.line}: ${error.message}`;
  }
}

test('a text is read the same whatever was read before it', () => {
  const states = new TextCache();
  const holds = (parts, shift) => {
    const text = parts.map((body, index) => `key${index}:${body}\n`).join('');
    for (let time = 0; time < 3; time++) expect(outcome(text, shift, states)).toBe(outcome(text, shift));
  };
  const texts = fc.array(fc.constantFrom(...BODIES), { maxLength: 4 });
  fc.assert(fc.property(texts, fc.nat(1), holds), { seed: 1, numRuns: 1000 });
});

test('what stands under a key is shared from the second text that has it', () => {
  const states = new TextCache();
  const locate = (line) => ({ file: 'f', line, text: '' });
  const [, second, third] = ['a', 'b', 'c'].map(
    (host) => parseSaltYaml(`/${host}:\n  - x\n`, locate, undefined, states).entries.get(`/${host}`).node,
  );
  expect(third).toBe(second);
});

test('texts that do not come again are let go', () => {
  const texts = new TextCache();
  for (let host = 100; host < 200; host++) {
    texts.makeRoom(10);
    texts.see('same');
    texts.see(`own${host}`);
  }
  expect([texts.see('same'), texts.see('own100')]).toEqual([null, undefined]);
});
