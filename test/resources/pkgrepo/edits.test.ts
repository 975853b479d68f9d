import { expect, test } from 'vitest';
import { withoutSource, withSource } from '../../../src/resources/modules/pkgrepo/apt-edits.js';
import { lineEntries } from '../../../src/resources/modules/pkgrepo/apt-entries.js';
import { withoutSection, withSection } from '../../../src/resources/modules/pkgrepo/sections.js';

const sourceOf = (line: string) => lineEntries(line)[0];
const STANZA = 'Types: deb\nURIs: http://a/\nSuites: s\nComponents: main\nSigned-By: /k\n';

test.each([
  [
    'a line that differs only in spacing stays',
    'deb  http://a/ s main # mine\n',
    'deb [ ] http://a s main',
    {},
    null,
  ],
  [
    'a line is added after a last one with no end',
    'deb http://b s main',
    'deb http://a s main',
    {},
    'deb http://b s main\ndeb http://a s main\n',
  ],
  [
    'options change in place',
    'deb http://a s main\n# end\n',
    'deb [arch=i386] http://a s main',
    {},
    'deb [arch=i386] http://a s main\n# end\n',
  ],
  [
    'a commented line is switched on',
    '# deb http://a s main\n',
    'deb http://a s main',
    {},
    'deb http://a s main\n',
  ],
  [
    'every copy is switched off',
    'deb http://a s main\ndeb http://a s main\n',
    '# deb http://a s main',
    {},
    '# deb http://a s main\n',
  ],
  [
    'other components are another entry',
    'deb http://a s main\n',
    'deb http://a s more',
    {},
    'deb http://a s main\ndeb http://a s more\n',
  ],
  [
    "the system's line keeps what is not mentioned",
    'deb [signed-by=/k] http://a s main more\n',
    'deb http://a s main',
    { adopted: true },
    null,
  ],
  [
    'clean_file drops other repositories',
    'deb http://a s main\ndeb http://b s main\n',
    'deb http://a s main',
    { clean: true },
    'deb http://a s main\n',
  ],
  [
    "clean_file keeps the same one's sources",
    'deb http://a s main\ndeb-src http://a s main\n',
    'deb http://a s main',
    { clean: true },
    null,
  ],
  [
    'a stanza that says the same stays',
    STANZA,
    'deb [signed-by=/k] http://a s main',
    { path: 'x.sources' },
    null,
  ],
  [
    'a stanza is added',
    STANZA,
    'deb [arch=a,b] http://b ./',
    { path: 'x.sources' },
    `${STANZA}\nTypes: deb\nURIs: http://b\nSuites: ./\nArchitectures: a b\n`,
  ],
])('%s', (_, before, line, { path = 'x.list', ...placing }, after) => {
  const edit = (text: string) => withSource(path, text, sourceOf(line), placing);
  expect(edit(before)).toBe(after ?? before);
  expect(edit(edit(before))).toBe(after ?? before);
});

test('only the named components are removed', () => {
  const text = '# note\ndeb http://a s main more\ndeb-src http://a s main\n';
  expect(withoutSource('x.list', text, sourceOf('deb http://a/ s more'))).toBe(text.replace(' more', ''));
});

test('a stanza with several sources is not rewritten', () => {
  const text = STANZA.replace('Suites: s', 'Suites: s t');
  expect(() => withoutSource('x.sources', text, sourceOf('deb http://a s main'))).toThrow('several sources');
});

const REPO = '[a]\nname = A\nbaseurl=one\n  two\nenabled=True\nmine=1\n\n# About b\n[b]\nenabled=1\n';

test.each([
  [{ name: 'A', baseurl: 'one two', enabled: '1', mirrorlist: null }, REPO],
  [
    { baseurl: '$basearch/$&', enabled: '0' },
    REPO.replace('one\n  two\nenabled=True', () => '$basearch/$&\nenabled=0'),
  ],
  [
    { baseurl: null, metalink: 'm' },
    '[a]\nname = A\nenabled=True\nmine=1\nmetalink=m\n\n# About b\n[b]\nenabled=1\n',
  ],
])('a section takes %j and keeps the rest', (settings, after) => {
  expect(withSection(REPO, 'a', settings, { equals: '=' })).toBe(after);
});

test("a section goes without the next one's comment", () => {
  expect(withoutSection(REPO, 'a')).toBe('\n# About b\n[b]\nenabled=1\n');
});
