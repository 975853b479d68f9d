import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TOKEN_START } from '../../src/template/handlebars/skeleton.js';
import { handlebars, renderData, renderNode, scopeOf } from './render.js';

const EVERY_POSITION = `
plain: {{vars.v}}
inside: a {{vars.v}} b # {{vars.v}}
single: '{{vars.v}}'
double: "<{{vars.v}}>"
path: "C:\\{{vars.v}}"
flow: [{{vars.v}}, { k: {{vars.v}}}]
literal: |
  a {{vars.v}}
  {{vars.v}}
folded: >-
  a
  {{vars.v}}
keyed:
  {{vars.v}}: 1
`;

test('any text arrives whole in any position', async () => {
  const awkward = [
    '\n',
    ': ',
    ' #',
    '"',
    "'",
    '\\',
    '{{vars.v}}',
    '}}',
    '- ',
    '&a',
    '*a',
    '---',
    '$&',
    '<<',
    'no',
    '1',
    `${TOKEN_START}0_`,
  ];
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...awkward) }));
  await fc.assert(
    fc.asyncProperty(text, async (v) => {
      expect(await renderData(EVERY_POSITION, { v })).toEqual({
        plain: v,
        inside: `a ${v} b`,
        single: v,
        double: `<${v}>`,
        path: `C:\\${v}`,
        flow: [v, { k: v }],
        literal: `a ${v}\n${v}\n`,
        folded: `a ${v}`,
        keyed: { [v]: 1 },
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a scalar that is just a value keeps its type and its text', async () => {
  const vars = '{ list: [a, 1], map: { k: no }, version: 1.10 }';
  const node = await renderNode('v: {{vars.version}}', vars);
  expect(node.entries.get('v').node.scalar).toMatchObject({ text: '1.10', value: 1.1 });
  expect(await renderData('a: {{vars.list}}\nb: "{{vars.map}}"\nc: v{{vars.version}}', vars)).toEqual({
    a: ['a', 1],
    b: { k: false },
    c: 'v1.10',
  });
});

test('backslashes before a value mean what they mean in YAML', async () => {
  expect(await renderData('- C:\\{{vars.d}}\n- "C:\\\\{{vars.d}}"\n- \\\\{{vars.d}}', { d: 'n' })).toEqual([
    'C:\\n',
    'C:\\n',
    '\\\\n',
  ]);
});

test('JSON is a template too', async () => {
  expect(await renderData('{"a":{"b":{{vars.n}}}}', { n: 1 })).toEqual({ a: { b: 1 } });
});

test('places are lines of the source', async () => {
  const text =
    '{{#if false}}\nx: 1\n{{/if}}\n{{#each vars.l}}\n{{!\n}}\n{{this}}:\n  {{#if true}}\n  k: 1\n  {{/if}}\n{{/each}}\nz: 1\n';
  const { entries } = await renderNode(text, { l: ['a\n\n', 'b'] });
  expect([...entries.values()].map(({ keyAt }) => keyAt.line)).toEqual([7, 7, 12]);
  expect(entries.get('b').node.entries.get('k').keyAt).toEqual({ file: 's.yaml', line: 9, text: '  k: 1' });
});

test('branches that write the same text keep their own lines', async () => {
  const file = { path: 's.yaml', text: '{{#if vars.a}}\nk: 1\n{{else}}\nk: 1\n{{/if}}\n' };
  const lineFor = async (a) => (await handlebars.renderData(file, scopeOf({ a }))).output.at.line;
  expect([await lineFor(true), await lineFor(false)]).toEqual([2, 4]);
});

test('hosts share a parse', async () => {
  const file = { path: 's.yaml', text: 'fixed: 1\nown: {{vars.a}}\n' };
  const fixedFor = async (a) =>
    (await handlebars.renderData(file, scopeOf({ a }))).output.entries.get('fixed').node;
  expect(await fixedFor('x')).toBe(await fixedFor('y'));
});

test.each([
  ['a: x {{vars.l}}', 's.yaml:1: this value is a list'],
  ['{{vars.l}}: 1', 's.yaml:1: this value is a list'],
  ['a: 1\n{{vars.l.[0]}}: 2', 's.yaml:2: "a" is a duplicate: it is already there at s.yaml:1'],
  ['{{#each vars.l}}\nk{{this}}: 1\n{{/each}}\nm:\n\t- 1', /s\.yaml:5: .*tab/],
  ['a: *{{vars.l.[0]}}', '&{{...}}'],
])('refuses %j', async (text, message) => {
  await expect(renderData(text, { l: ['a', 'b'] })).rejects.toThrow(message);
});
