import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { renderText } from './render.js';

const VARS = `
one: 1
two: 2
zero: 0
version: 1.10
mode: 0644
flag: no
quoted: 'no'
release: '12'
nothing:
dir: a=b&<c>
list: [a, b]
none: []
ports: { 443: https, 80: http }
peers: [{ host: db1, port: 5432 }]
lines: "a\\n\\nb\\n"
`;

describe('renders', () => {
  test.each([
    ['{{vars.one}}{{vars.two}}', '12'],
    ['{{vars.version}} {{vars.mode}} {{vars.flag}} [{{vars.nothing}}]', '1.10 0644 no []'],
    ['{{vars.dir}} {{{vars.dir}}}', 'a=b&<c> a=b&<c>'],
    ['C:\\{{vars.one}} \\\\{{vars.one}}', 'C:\\1 \\\\1'],
    ['{"a":{{vars.one}}} {"a":{"b":{{vars.one}}}} {{{vars.one}}: 2}', '{"a":1} {"a":{"b":1}} {1: 2}'],
    ['{{{{raw}}}}{{x}} \\{{y}}}{{{{/raw}}}}', '{{x}} \\{{y}}}'],
    ['{{"{{"}}.Id}}', '{{.Id}}'],
    ["a{{! it's }}b{{!-- {{x}} --}}c {{~vars.one~}} d", 'abc1d'],
    ['a\r\n{{#if vars.one}}\r\nb\r\n{{/if}}\r\nc\n', 'a\r\nb\r\nc\n'],
    ['{{#if vars.flag}}x{{else if vars.quoted}}y{{else}}z{{/if}}', 'y'],
    ['{{#if vars.a.b}}x{{/if}}{{#unless vars.none}}y{{/unless}}{{#if vars.zero}}z{{/if}}', 'y'],
    ['{{#if (and vars.a (eq vars.a 1))}}x{{/if}}{{#if (not vars.a)}}y{{/if}}', 'y'],
    ['{{#each vars.ports}}{{@key}}={{this}}{{#unless @last}},{{/unless}}{{/each}}', '443=https,80=http'],
    ['{{#each vars.list as |item at|}}{{at}}{{item}}{{host.name}}{{vars.one}} {{/each}}', '0aweb11 1bweb11 '],
    ['{{#each vars.peers}}{{host}}:{{port}} {{host.name}}{{/each}}', 'db1:5432 web1'],
    [
      '{{#each vars.list}}{{#each vars.list}}{{../this}}{{@../index}}{{.}} {{/each}}{{/each}}',
      'a0a a0b b1a b1b ',
    ],
    ['{{#each vars.none}}x{{else}}y{{/each}}{{#each vars.nothing}}x{{/each}}', 'y'],
    ['{{#with vars.ports as |p|}}{{[80]}} {{p.[443]}} {{@root.vars.one}}{{/with}}', 'http https 1'],
    ['{{vars.list.[1]}} {{vars.list.length}} {{length vars.ports}} {{length "é😀"}}', 'b 2 2 2'],
    [
      '{{eq vars.flag false}} {{eq vars.release 12}} {{eq vars.version 1.1}} {{ne vars.quoted false}}',
      'true true true true',
    ],
    ['{{lt "9" "10"}} {{le 2 2}} {{gt "b" "a"}} {{ge vars.release 13}}', 'true true true false'],
    ['{{default vars.a 0644}} {{default vars.flag "x"}} {{default vars.nothing vars.b "x"}}', '0644 no x'],
    ['{{or vars.zero "x"}} {{default (lookup vars.ports 22) "ssh"}} {{lookup vars.ports 80}}', 'x ssh http'],
    ['{{join vars.list ", "}} {{join (keys vars.ports)}} {{join (split "a.b" ".") "/"}}', 'a, b 443,80 a/b'],
    ['{{upper "a"}}{{lower "B"}}{{trim " c "}}{{replace "d.d" "." "$&"}}{{concat 1.10 2}}', 'Abcd$&d1.102'],
    ['{{contains vars.list "a"}} {{contains vars.ports 22}} {{contains "abc" "bc"}}', 'true false true'],
    ['{{indent vars.lines 2}}|{{indent 1 "x"}}', '  a\n\n  b\n| x'],
    [
      '{{json vars.ports}} {{json vars.flag}} {{json vars.list 1}}',
      '{"443":"https","80":"http"} false [\n "a",\n "b"\n]',
    ],
    ['{{yaml vars.peers}}|{{yaml vars.quoted}}|{{yaml vars.version}}', '- host: db1\n  port: 5432|"no"|1.10'],
  ])('%j', async (template, expected) => {
    expect(await renderText(template, VARS)).toBe(expected);
  });

  test('a variable named like a helper', async () => {
    expect(await renderText('{{#with vars}}{{log}} {{keys}}{{/with}}', { log: 'a', keys: 'b' })).toBe('a b');
  });
});

describe('refuses', () => {
  test.each([
    ['\n{{vars.verison}}', 't.hbs:2: there is no variable "vars.verison". Did you mean "version"?'],
    ['{{mode}}', 'Did you mean "vars.mode"?'],
    ['{{upper vars.a}}', '"vars.a"'],
    ['{{#if (eq vars.a 1)}}{{/if}}', '"vars.a"'],
    ['{{#each vars.a}}{{/each}}', '"vars.a"'],
    ['{{#with vars.a}}{{/with}}', '"vars.a"'],
    ['{{default vars.a vars.b}}', '"vars.b"'],
    ['{{#each vars.peers as |peer|}}{{peer.prot}}{{/each}}', 'Did you mean "port"?'],
    ['{{lookup vars.ports 22}}', 'there is no "22"'],
    ['{{@index}}', 'only inside #each'],
    ['{{../x}}', 'past the outermost'],
    ['{{vars.constructor}}', 'no variable'],
    ['{{vars.__proto__}}', 'no variable'],
    ['{{vars.list.map}}', 'no variable'],
    ['{{vars.one.text}}', 'no variable'],
    ['{{toString 1}}', 'no helper'],
    ['a {{vars.list}}', 'Use join, json'],
    ['{{vars.ports}}', 'Use json'],
    ['{{#each vars.one}}{{/each}}', 'needs a list or a map'],
    ['{{lt vars.list 1}}', 'two numbers or two texts'],
    ['{{#if false}}{{jion a}}{{/if}}', 'Did you mean "join"?'],
    ['{{eq 1}}', 'Write {{eq a b}}'],
    ['{{#if eq a b}}{{/if}}', 'parentheses'],
    ['{{#eq a b}}{{/eq}}', '{{#if (eq ...)}}'],
    ['{{> header}}', 'not supported'],
    ['a\n{{#if a}}\nb\n\n', 't.hbs:2: {{#if}} is never closed'],
    ['\n{{#if a}}\n{{/each}}', 't.hbs:2: {{#if}} is closed by {{/each}}'],
    ['a\nb\n{{/if}}', 't.hbs:3: this closes a block that is not open'],
    ['a\nb {{vars.one\nc\nd: e', 't.hbs:2: this is not valid Handlebars'],
    ['{{!-- a\nb\n--}}\n{{vars.a}}', 't.hbs:4:'],
  ])('%j', async (template, message) => {
    await expect(renderText(template, VARS)).rejects.toThrow(message);
  });

  const nested = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);
  test.each([
    ['loops without output', nested('{{#each vars.list}}', '', '{{/each}}', 40), 'operations'],
    ['endless output', nested('{{#each vars.list}}', 'x'.repeat(1000), '{{/each}}', 40), '16 MiB'],
    [
      'a text that doubles',
      `{{#with "x"}}${nested('{{#with (concat . .)}}', '', '{{/with}}', 40)}{{/with}}`,
      '16 MiB',
    ],
    ['deep blocks', nested('{{#if true}}', '', '{{/if}}', 5000), 'nested'],
    ['deep helpers', `{{not ${nested('(not ', '1', ')', 5000)}}}`, 'nested'],
    ['too many tags', '{{1}}'.repeat(50_001), 'tags'],
  ])('%s', { timeout: 120_000 }, async (_, template, message) => {
    await expect(renderText(template, VARS)).rejects.toThrow(message);
  });
});

describe('any value', () => {
  const seeded = { seed: 1, numRuns: 100 };

  test('is one word to a shell after quote', async () => {
    const words = fc.sample(fc.string({ unit: fc.constantFrom(...' \n\'"\\$`;*~#é-a') }), seeded);
    const command = await renderText("printf '%s\\0' {{quote vars.words}}", { words });
    expect(execFileSync('sh', ['-c', command], { encoding: 'utf8' }).split('\0')).toEqual([...words, '']);
  });

  test('reads back from json and yaml', async () => {
    const value = fc.dictionary(
      fc.stringMatching(/^\w+$/),
      fc.array(fc.oneof(fc.string(), fc.integer(), fc.boolean())),
    );
    await fc.assert(
      fc.asyncProperty(value, async (data) => {
        expect(JSON.parse(await renderText('{{json vars.data 2}}', { data }))).toEqual(data);
        expect(parse(await renderText('{{yaml vars.data}}', { data }))).toEqual(data);
      }),
      seeded,
    );
  });
});
