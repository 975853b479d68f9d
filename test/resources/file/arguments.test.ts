import { expect, test } from 'vitest';
import { makeProject } from '../../support/index.js';

const MISTAKES = [
  ['file.replace: { pattern: "(a", repl: b }', 'never closed'],
  ["file.replace: { pattern: a, repl: 'C:\\dir' }", 'bad escape \\d'],
  ['file.replace: { pattern: a, repl: b, flags: [LOCALE] }', 'the flag "LOCALE"'],
  [
    'file.replace: { pattern: a, repl: b, append_if_not_found: true, prepend_if_not_found: true }',
    'not both',
  ],
  ['file.line: { mode: delete, match: a, after: b }', 'means nothing'],
  ['file.keyvalue: { key: a }', 'needs "key" and "value"'],
  ['file.append: {}', 'needs "text"'],
  ['file.managed: { source: [none, salt://nor] }', 'no source file "none" or "salt://nor"'],
  ['file.managed: { source: "https://127.0.0.1/x" }', 'needs a "source_hash"'],
  ['file.managed: { source: "https://127.0.0.1/x", source_hash: sha256=abc }', 'is not a hash'],
  ['file.managed: { source: /etc/x, template: handlebars }', 'only a file of the state tree'],
  ['file.managed: { contents_pillar: "a:b" }', 'no var "a:b"'],
  ['file.recurse: { source: none }', 'no source folder'],
  ['file.recurse: { name: /, source: ., clean: true }', '"clean" refuses "/"'],
  ['file.directory: { name: /srv/.., clean: true }', '"clean" refuses "/srv/.."'],
  ['file.directory: { name: srv, clean: true }', 'absolute path'],
  ['file.absent: { name: // }', 'root directory'],
  ['file.absent: { name: "" }', 'name'],
  ['archive.extracted: { source: top.yaml, options: --exclude=x }', 'no option "--exclude=x"'],
  ['ini.options_present: { sections: { s: { "a=b": c } } }', 'cannot name an option'],
];

test('a mistake in a file step is a compile error at its line', async () => {
  const { tssh } = makeProject({
    'inventory/hosts.yaml': 'hosts: { web1: { host: 127.0.0.1 } }\n',
    'facts.json': '{}',
    'states/top.yaml': "'*': [main]\n",
    'states/main.yaml': MISTAKES.map(([step], index) => `/srv/${index}: { ${step} }\n`).join(''),
  });
  const { code, json } = await tssh(['compile', 'web1', '--facts', 'facts.json', '--json']);
  expect(code).toBe(2);
  const lines = json.error.message.split('\n');
  for (const [index, [step, message]] of MISTAKES.entries()) {
    expect(
      lines.find((line) => line.startsWith(`states/main.yaml:${index + 1}:`)),
      step,
    ).toContain(message);
  }
});
