import { describe, expect, test } from 'vitest';
import { editOf } from './edit-of.js';

const r = String.raw;
const bytesOf = (text) => (typeof text === 'string' ? Buffer.from(text) : text);
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const latin1 = (text) => Buffer.from(text, 'latin1');
const A = { pattern: r`^a=\d+$`, repl: 'a=2' };
const ADD = { append_if_not_found: true };
const WEB = { marker_start: '# BEGIN web', marker_end: '# END web', content: 'x' };
const BLOCK = '# BEGIN web\nx\n# END web\n';
const SSHD = { separator: ' ', uncomment: '# ', ...ADD };

const CASES = {
  'file.replace': [
    [A, 'a=1\r\nb=1\r\n', 'a=2\r\nb=1\r\n'],
    [A, 'x\r\na=1\na=1\r\ny\n', 'x\r\na=2\na=2\r\ny\n'],
    [A, '\ufeffa=1', '\ufeffa=2'],
    [A, utf16('a=1\r\né\r\n'), utf16('a=2\r\né\r\n')],
    [A, utf16('a=1\r\n').swap16(), utf16('a=2\r\n').swap16()],
    [A, latin1('# caf\xe9\na=1\n'), latin1('# caf\xe9\na=2\n')],
    [{ ...A, count: 1 }, 'a=1\na=1\n', 'a=2\na=1\n'],
    [{ ...A, flags: ['IGNORECASE', 'MULTILINE'] }, 'x\nA=1\n', 'x\na=2\n'],
    [{ ...A, flags: '0' }, 'x\na=1\n', 'x\na=1\n'],
    [{ ...A, ...ADD }, 'x\r\ny', 'x\r\ny\r\na=2\r\n'],
    [{ ...A, prepend_if_not_found: true }, '\ufeffx', '\ufeffa=2\nx'],
    [{ pattern: '^old', repl: 'new', ...ADD }, 'old\n', 'new\n'],
    [{ pattern: r`^(a)=1`, repl: r`\1=2`, ...ADD, not_found_content: r`a=\2` }, '', 'a=\\2\n'],
    [{ pattern: '^dir=.*', repl: r`dir=C:\\temp`, ...ADD }, 'dir=x\r\n', 'dir=C:\\temp\r\n'],
    [{ pattern: '^dir=.*', repl: r`dir=C:\\temp`, ...ADD }, '', 'dir=C:\\temp\n'],
    [{ pattern: '^dir=.*', repl: r`dir=C:\temp`, backslash_literal: true }, 'dir=', 'dir=C:\\temp'],
    [{ pattern: r`(?i)\A(?P<k>key)=1`, repl: r`\g<k>=2` }, 'KEY=1\nkey=1', 'KEY=2\nkey=1'],
    [{ pattern: r`^a\r?\nb\n`, repl: r`c\r\nd\n` }, 'a\r\nb\r\n', 'c\r\nd\r\n'],
    [{ pattern: r`\r$`, repl: '' }, 'a\r\nb\n', 'a\nb\n'],
    [{ pattern: r`\r?\n`, repl: r`\r\n` }, 'a\r\nb\n', 'a\r\nb\r\n'],
  ],
  'file.blockreplace': [
    [{ ...WEB, ...ADD }, 'last', `last\n${BLOCK}`],
    [{ ...WEB, ...ADD, content: 'x\n' }, '', BLOCK],
    [{ ...WEB, ...ADD }, '# BEGIN web2\ny\n# END web2\n', `# BEGIN web2\ny\n# END web2\n${BLOCK}`],
    [WEB, '  # BEGIN web \r\n1\r\n2\r\n# END web', '  # BEGIN web \r\nx\r\n# END web'],
    [
      { ...WEB, content: r`D:\scripts\new.bat \1 $&` },
      BLOCK,
      BLOCK.replace('x', () => r`D:\scripts\new.bat \1 $&`),
    ],
    [{ ...WEB, content: '' }, BLOCK, '# BEGIN web\n# END web\n'],
    [{ ...WEB, insert_before_match: '^exit' }, 'a\nexit 0\n', `a\n${BLOCK}exit 0\n`],
    [{ ...WEB, marker_end: '#' }, '#\n# BEGIN web\n#\ny\n#\n', '#\n# BEGIN web\nx\n#\ny\n#\n'],
    [{ marker_start: '--', marker_end: '--', content: 'x' }, '--\n--\n', '--\nx\n--\n'],
  ],
  'file.append': [
    [{ text: 'a\nb' }, 'x\r\na', 'x\r\na\r\na\r\nb\r\n'],
    [{ text: ['a  b', 'c', 'c'] }, ' a\tb\n# c\n', ' a\tb\n# c\nc\n'],
    [{ text: 'a b', ignore_whitespace: false }, 'a  b\n', 'a  b\na b\n'],
    [{ text: ['', 'a'] }, 'x\n\ny\n', 'x\n\ny\n\na\n'],
    [{ text: 'x' }, 'x', 'x'],
  ],
  'file.prepend': [
    [{ text: ['a', 'b', 'x'] }, '\ufeffx', '\ufeffa\nb\nx'],
    [{ text: 'a', header: true }, 'x\na\n', 'a\nx\na\n'],
  ],
  'file.line': [
    [{ mode: 'ensure', content: 'a\nb', after: '^x' }, 'x\ny\n', 'x\na\nb\ny\n'],
    [{ mode: 'ensure', content: 'a\nb' }, 'x', 'x\na\nb\n'],
    [{ mode: 'ensure', content: 'x2', after: 'x' }, '\tx\n', '\tx\n\tx2\n'],
    [{ mode: 'ensure', content: 'a', after: 'x' }, 'x\nb\na\n', 'x\nb\na\n'],
    [{ mode: 'ensure', content: 'a', after: '[s]' }, '[s]\n[t]\na\n', '[s]\na\n[t]\na\n'],
    [{ mode: 'ensure', content: 'a', after: 'x', before: 'y' }, 'x\nold\ny', 'x\na\ny'],
    [{ mode: 'ensure', content: 'p 2', match: '^p ' }, 'p 1\nx\n', 'p 2\nx\n'],
    [{ mode: 'insert', content: 'a', before: 'x' }, 'x\nx\n', 'a\nx\na\nx\n'],
    [{ mode: 'insert', content: 'a', location: 'start' }, 'x', 'a\nx'],
    [{ mode: 'replace', content: 'p 2\nq', match: 'p ' }, '  p 1\r\n', '  p 2\r\n  q\r\n'],
    [{ mode: 'replace', content: 'p 2', match: 'p ', indent: false }, '  p 1', 'p 2'],
    [{ mode: 'delete', match: '^a' }, 'a\nb\na', 'b\n'],
    [{ mode: 'delete', content: 'a(' }, 'a(\na(b\n', 'a(b\n'],
  ],
  'file.keyvalue': [
    [{ key: 'a', value: '2' }, 'ab=1\n a = 1\r\na=3\n', 'ab=1\n a=2\r\n'],
    [{ key: 'a', value: '2', count: -1 }, 'a = 2\na=3\n', 'a = 2\na=2\n'],
    [{ key: 'a', count: 0 }, 'a=1\nb=1\n', 'b=1\n'],
    [{ key: 'a', value: 'x', key_ignore_case: true, value_ignore_case: true }, 'A=X\n', 'A=X\n'],
    [{ key_values: { Port: '2', New: 'no' }, ...SSHD }, '#Port 22\nPorts 1\n', 'Port 2\nPorts 1\nNew no\n'],
    [{ key: 'Port', value: '2', ...SSHD }, '#Port 22\nPort\t1\n', '#Port 22\nPort 2\n'],
  ],
  'file.comment': [
    [
      { regex: '^bind 1$' },
      'bind 1\r\n  bind 1\r\n#bind 1\r\nbind 12',
      '#bind 1\r\n#  bind 1\r\n#bind 1\r\nbind 12',
    ],
    [{ regex: '.*swap', char: '// ' }, 'a swap\n', '// a swap\n'],
    [{ regex: 'x', ignore_missing: true }, 'a\n', 'a\n'],
  ],
  'file.uncomment': [
    [{ regex: '^en_US' }, '# en_US a\n  ##en_US\n# see en_US\n', ' en_US a\n  en_US\n# see en_US\n'],
  ],
  'ini.options_present': [
    [
      { sections: { s: { a: '2', n: '3' } } },
      '; c\r\n[s]\r\na  =1\r\n\r\n[t]\r\na=1',
      '; c\r\n[s]\r\na  =2\r\nn  =3\r\n\r\n[t]\r\na=1',
    ],
    [{ sections: { top: 'x', s: { a: '1', e: '' } } }, '', 'top = x\n\n[s]\na = 1\ne =\n'],
    [{ sections: { s: { a: '1' } } }, '[s]\na = x\n  y\n;b = 1\n', '[s]\na = 1\n;b = 1\n'],
    [{ sections: { s: { Include: '/b' } } }, '[s]\nInclude = /a\nInclude = /b\n', '[s]\nInclude = /b\n'],
    [
      { sections: { s: { a: '3' } } },
      '[s]\na=1\nb=1\n[t]\na=1\n[s]\na=2\n',
      '[s]\na=3\nb=1\n[t]\na=1\n[s]\n',
    ],
    [{ sections: { s: { a: '1' } }, strict: true }, '[s]\nb=1\n[t]\nb=1\n', '[s]\na=1\n[t]\nb=1\n'],
    [{ sections: { s: { a: 'x y' } }, separator: ' ' }, '[s]\n\tb c\n', '[s]\n\tb c\n\ta x y\n'],
  ],
  'ini.options_absent': [
    [
      { sections: { s: ['a', 'bare'], top: '' } },
      'top=1\n[s]\na=1\nbare\nab=1\n[t]\na=1\n',
      '[s]\nab=1\n[t]\na=1\n',
    ],
  ],
};

describe.each(Object.entries(CASES))('%s', (name, cases) => {
  test.each(cases)('%j on %j', async (args, before, after) => {
    const edit = await editOf(name, args);
    const once = await edit(bytesOf(before));
    expect(once.toString('latin1')).toBe(bytesOf(after).toString('latin1'));
    expect(await edit(once)).toEqual(once);
  });
});

test.each([
  ['file.blockreplace', { ...WEB, ...ADD }, 'a\n# BEGIN web\nx\n', 'line 2 has no end marker'],
  ['file.blockreplace', WEB, `${BLOCK}${BLOCK}`, 'at line 1 and at line 4'],
  ['file.blockreplace', WEB, 'a\n# BEGIN web2\n', 'part of line 2'],
  ['file.blockreplace', WEB, '# BEGIN web\nx # END web\n', 'part of line 2'],
  ['file.blockreplace', { ...WEB, content: '# END web' }, BLOCK, 'holds one of its markers'],
  ['file.replace', { pattern: '(a)', repl: r`\1`, ...ADD }, 'x', 'not_found_content'],
  ['file.replace', A, 'a=1\n\0', 'binary'],
  ['file.line', { mode: 'ensure', content: 'a', after: 'x' }, 'x\nx\n', 'matches lines 1, 2'],
  ['file.line', { mode: 'ensure', content: 'a', after: 'x' }, 'y\n', 'no line matches "after"'],
  [
    'file.line',
    { mode: 'ensure', content: 'a', after: 'x', before: 'y' },
    'x\n1\n2\ny\n',
    'more than one line',
  ],
  ['file.comment', { regex: 'x' }, 'a\n', 'no line matches'],
])('%s with %j refuses %j', async (name, args, text, message) => {
  await expect((await editOf(name, args))(Buffer.from(text))).rejects.toThrow(message);
});
