// Templates whose result differs between JavaScript's rules and Python's. Jinja2 supplies the expected output.
const lines = (text) => text.trim().split('\n');

export const variables = {
  users: [
    { name: 'bo', uid: 1002, groups: ['adm'], team: 'B' },
    { name: 'Al', uid: 1001, groups: [], team: 'a' },
    { name: 'cy', uid: 1003, groups: ['adm', 'dev'], team: 'b', shell: '/bin/sh' },
  ],
  tree: [
    { name: 'a', under: [{ name: 'b', under: [{ name: 'c', under: [] }] }] },
    { name: 'd', under: [] },
  ],
  prose:
    "A well-known, self-made text -- with some extraordinarily-long-hyphenated words, and it's wrapped.\n\nTwice.",
};

export const files = {
  lib: '{% set seen = [] %}{% set _own = 1 %}{% macro hi(who="you") %}hi {{ who }}{{ mark | default("") }}{% endmacro %}text',
  relay: '{% from "lib" import hi %}{% import "lib" as lib %}{% set mine = 1 %}',
  part: '[{{ item | default("none") }}{% set leaked = 1 %}]\n',
  base: '<{% block head %}H{% endblock %}|{% for i in [1, 2] %}{% block row scoped %}{{ i }}{% endblock %}{% endfor %}|{{ title | default }}>',
  middle: '{% extends "base" %}{% block head %}m{{ super() }}{% endblock head %}',
  strict: '{% block needed required %}{% endblock %}',
};

const expressions = lines(String.raw`
1 / 2, 4 / 2, 7 // 2, -7 // 2, -7 % 3, 7 % -3, 7.5 // 2, -7.5 % 2, 2 ** -1, 2 ** 3 ** 2, -2 ** 2, 0 * -1, -0.0
2 ** 100, 9007199254740993 + 2, 10 ** 20 // 3, -(10 ** 20) % 7, 2 ** 64 / 2, 2 ** 64 - 2 ** 64
1e16, 1e15, 1e-5, 0.0001, 1.5e300, 0.1 + 0.2, 1_000, 0x1F, 0o17, 0b11, 1.0 == 1, true + true
{1: 'a', 1.0: 'b', true: 'c', '1': 'd', none: 0, (1, 2): 3, '443': 1, '80': 2}
{'__proto__': 1, 'constructor': 2}.constructor, {}.constructor is defined, ''.length is defined, [].push is defined
{'items': 1}['items'], {'a': 1}.items(), {'a': 1}.keys(), {'a': 1}['values'](), range(3), range(9, 0, -4) | list
["it's", 'a"b', 'both\'"', 'é\x00\n\u200b\xa0', '😀', 'C:\scratch', 'a' "b", (1,), (), [()]]
[] or {} or '' or 0 or 0.0 or none or 'last', [0] and 'x', not [], not '0'
1 < 2 < 3, 3 > 2 > 2, [1, 2] < [1, 3], (1, 2) == [1, 2], {'a': [1]} == {'a': [1.0]}, 'B' < 'a', '\uffff' < '😀'
'a' in 'cat', 1 in [1.0], 'a' in {'a': 0}, 2 not in (1, 2), not 1 in [2], ('a', 1) in {'a': 1}.items()
'a😀bc'[1], 'a😀bc'[::-1], 'a😀' | length, 'abc'[-9:9], [1, 2, 3, 4][3:0:-2], (1, 2, 3)[1:], [[1, 2]].0.1
'ab' * 2, 2 * [1], (1,) + (2,), 1 ~ none ~ [true], 1 + 2 ~ 3 if false else 'x', -1 | abs, 'x' if false
'%s|%5s|%-5s|%05d|%+d|%x|%#o|%.2f|%e|%g|%r|%c|%%' % ('a', 'b', 'c', -42, 1, 255, 8, 2.675, 12345.678, 1e-5, 'q', 65)
'%(a)s %(b)03d' % {'a': [1], 'b': 7}, '%s' % [1, 2], '%s' % none, '%d' % 3.9, '%.0f %.0f' % (0.5, 2.5), '%*d' % (4, 1)
'{} {!r} {:>5} {:*^7} {:08.3f} {:,} {:#x} {:.1%} {{}}'.format('a', 'b', 'c', 'd', -3.14159, 1234567, 255, 0.125)
'{1}{0} {u[name]} {u.uid} {0:{w}}| {n:010,} {f:.3} {f:g}'.format('a', 'b', u=users[0], w=3, n=1234, f=100.0)
' a  b c '.split(), ' a  b c '.split(none, 1), 'a,b,,c'.rsplit(',', 2), ' a b '.rsplit(none, 1), ''.split(','), ''.split()
'a=b=c'.partition('='), 'a=b=c'.rpartition('='), 'xxaxx'.strip('x'), 'a\r\nb\x0bc\n'.splitlines(), 'aaa'.replace('a', '$&', 2)
"it's o'k 1st".title(), "it's o-k (x)" | title, 'aB'.swapcase(), '-5'.zfill(4), 'a'.center(4, '*'), 'ab'.center(5), 'a\tb'.expandtabs(4)
'abc'.startswith(('x', 'a')), 'abc'.endswith('b', 0, 2), 'abca'.find('a', 1), 'abc'.rfind('z'), 'aaa'.count('aa'), '12'.isdigit()
'é'.encode(), 'é'.encode('utf-8').decode('latin-1'), 'é'.encode('ascii', 'ignore'), '-'.join({'a': 1, 'b': 2})
'3.9' | int, 'x' | int(7), '0x1f' | int(0, 16), ' 1_0 ' | int, none | int, '1e3' | float, 'x' | float, 3 | float, '010' | int
2.5 | round, 3.5 | round, 2.675 | round(2), 25 | round(-1), 7 | round, 2.1 | round(0, 'ceil'), -0.1 | round(0, 'ceil'), 2.99 | round(1, 'floor')
1 | filesizeformat, 999 | filesizeformat, 1250000 | filesizeformat, 3072 | filesizeformat(true)
none | default('d'), '' | default('d', true), nope | d, users[9] | default('d'), users[0].nope | default(1)
users | map(attribute='name') | sort, users | sort(attribute='team,uid', reverse=true) | map(attribute='uid') | list
users | selectattr('groups') | map(attribute='groups.0') | join('+'), users | map(attribute='shell', default='-') | list
users | rejectattr('uid', 'lt', 1002) | map(attribute='name') | map('upper') | list, range(7) | select('divisibleby', 3) | list
users | groupby('team') | map(attribute='grouper') | list, users | groupby('team') | map('last') | map('length') | list
users | sum(attribute='uid'), users | max(attribute='name'), [[1], [2]] | sum(start=[]), users | unique(attribute='team') | list | length
users | reverse | selectattr('shell', 'eq', '/bin/sh') | first, 'true' if [] | select else 'false'
{'b': 1, 'A': 2, 'a': 0} | dictsort, {'b': 1, 'A': 2} | dictsort(true, 'value', true), {'a': 1} | items | list
range(7) | batch(3, 0) | list, range(7) | slice(3, 0) | list, 'abc' | list, 'abc' | reverse, [] | first is defined
'a\n\nb\n' | indent(2), 'a\n\nb' | indent('> ', true, true), '' | indent(2, true), prose | truncate(30), prose | truncate(30, true, '>', 0)
prose | wordwrap(12), prose | wordwrap(9, false), prose | wordwrap(20, true, '|', false), prose | wordcount
('<a href="x">&\'' | e) ~ ('<p>a <!-- b --> &amp;\n c</p>' | striptags) ~ ({'a': '<', 'b': none} | xmlattr)
'a b/é&' | urlencode, {'a b': 'c/d', 'e': 1} | urlencode
'' ~ 'see (www.example.org/a_(b)), http://example.test. or me@example.org' | urlize(12, true, '_top')
users | pprint, {'k': prose, 'a': (users, 1)} | python, prose | pprint
1 is odd, 2.0 is even, 1 is number, true is integer, 'a' is sequence, {} is iterable, 1 is iterable, none is sameas none, 'a' is in 'abc'
nope is defined, nope is none, nope is string, nope is mapping, nope is sequence, 'a' is not upper, 'upper' is filter, range is callable
{'b': 1.0, 'a': [none, true, 'é<']} | json, {2: 'é<', 1: ()} | tojson, users | json(indent=2), [1, {}] | tojson(separators=(',', ':'))
'{"443": 1.0, "80": [12345678901234567890, -1e3, "\\u00e9", null]}' | load_json
users | yaml, users | yaml(false), users | yaml(none), [users[0], users[0], users[0].groups] | yaml(false), prose | yaml
{(1, 2): 1, 'a\nb': [[]], 'k' * 130: {'a': 1}, '': 1e17} | yaml(false), ['yes', '1', '0644', '1:30', '~', '2024-01-01', 'a: b', 'a:b'] | yaml
'a "b" \\ é\n\t😀' | yaml_dquote, "it's" | quote, '' | quote, 'a/b' | quote, 'a.b-c d_é' | regex_escape, 'a-b' | regex_replace('(?P<x>\\w)', '\\g<x>\\1')
1704067199 | strftime('%F %T %a %A %b %B %j %U %W %V %G %u %w %I%p %y %e %-d %c %% %s'), 1609502400 | strftime('%V %G %U %W')
'abc' | combinations(2) | list, 'ab' | permutations | list, 'ab' | product([1, 2]) | list, 'ab' | combinations_with_replacement(2) | list
'ab' | zip([1, 2, 3]) | list, 'ab' | zip_longest([1], fillvalue=0) | list, 'abc' | compress([1, 0, 1]) | list
dict([('a', 1)], b=2), dict(**{'a': 1}), range(*[1, 3]) | list, later(1) + later(2), [later(1), 2, later(3)], later(none) or later(0)
`);

const statements = lines(String.raw`
{% set n = 0 %}{% for i in [1, 2] %}{% set n = n + i %}{{ n }}{% endfor %}{{ n }}{% if true %}{% set n = 9 %}{% endif %}{{ n }}
{% set ns = namespace(n=0) %}{% for i in range(4) %}{% set ns.n = ns.n + later(i) %}{% endfor %}{{ ns.n }} {{ ns }}
{% set a = [3, 1] %}{% set b = a %}{% do b.append(2) %}{% do a.sort(reverse=true) %}{% do a.insert(-1, 0) %}{{ a.pop(0) }}{{ a.remove(0) }}{{ b }}
{% set d = {} %}{% do d.update({'a': 1}, b=2) %}{% do d.setdefault('c', []).append(1) %}{{ d.pop('a') }}{{ d.pop('z', none) }}{{ d }}
{% set a, (b, c) = 1, 'xy' %}{{ a }}{{ b }}{{ c }}{% for k, v in {'p': 1}.items() %}{{ k }}{{ v }}{% endfor %}
{% for u in users if u.groups %}{{ loop.index }}/{{ loop.length }}{{ loop.last }}{{ loop.revindex0 }}{{ loop.cycle('x', 'y') }}{% endfor %}
{% set seen = [] %}{% for x in [1, 2, 1, 3, 2] if later(x) not in seen %}{% do seen.append(x) %}{{ x }}{% endfor %}
{% for x in [1, 1, 2] %}{{ loop.changed(x) }}{{ loop.previtem | d('^') }}{{ loop.nextitem | d('$') }}{% endfor %}
{% for x in range(9) %}{% if x == 1 %}{% continue %}{% elif later(x) > 3 %}{% break %}{% endif %}{{ x }}{% endfor %}
{% for x in [] %}a{% else %}empty{% endfor %}{% for x in [1] if false %}a{% else %}none{% endfor %}
{% set queue = [1] %}{% for x in queue %}{{ x }}{% if x < 4 %}{% do queue.append(x + 1) %}{% endif %}{% endfor %}
{% for node in tree recursive %}{{ loop.depth }}{{ node.name }}({{ loop(later(node.under)) }}){% else %}-{% endfor %}
{% set once = [1, 2, 3] | select %}{{ once | first }}{{ once | list }}{{ once | list }}
{% macro m(a, b=a ~ later('!'), c=none) %}{{ a }}{{ b }}{{ c }}{{ varargs }}{{ kwargs }}{% endmacro %}{{ m(1) }}{{ m(1, 2, 3, 4, z=5) }}{{ m }}{{ m.arguments }}
{% macro m(a) %}{{ a is defined }}{{ late }}{% set late = 0 %}{% endmacro %}{% set late = 1 %}{{ m() }}{{ late }}
{% macro f(n) %}{{ n }}{{ f(n - 1) if n }}{% endmacro %}{{ f(3) | length }}
{% macro each(xs) %}{% for x in xs %}<{{ caller(x) }}>{% endfor %}{% endmacro %}{% set y = 2 %}{% call(x, z=3) each([1]) %}{{ x }}{{ y }}{{ z }}{% endcall %}
{% filter upper | replace('A', later('b')) %}a{% set inner = 1 %}{% endfilter %}{{ inner is defined }}{% set t | trim %} x {% endset %}[{{ t }}]
{% set a = 1 %}{% with a = 2, b = a %}{{ a }}{{ b }}{% endwith %}{{ a }}{% print a %}{% autoescape false %}{{ '<' }}{% endautoescape %}
{% set c = cycler(1, 2) %}{% set j = joiner('|') %}{% for _ in 'abc' %}{{ j() }}{{ c.next() }}{% endfor %}{{ c.current }}
a {%- raw -%} {{ b }} {% if %} {%- endraw %} {#- c -#} {{ '}}' }} {{ {'a': {'b': 1}} }} {{- 1 -}} {%+ if 1 +%} d{% endif %}
{% import 'lib' as a %}{% import 'lib' as b %}{% import 'lib' as c with context %}{% do a.seen.append(1) %}{{ b.seen }}{{ c.seen }}{{ a }}
{% set mark = '!' %}{% from 'lib' import hi %}{% from 'lib' import hi as ho with context %}{% set mark = '?' %}{{ hi() }}{{ ho('x') }}
{% import 'relay' as r %}{{ r.mine }}{{ r.hi is defined }}{{ r.lib is defined }}{% from 'lib' import nope %}{{ nope is defined }}
{% for item in [1] %}{% include 'part' %}{% include 'part' without context %}{% endfor %}{{ leaked is defined }}
{% include ['nope', later('part')] %}{% include 'nope' ignore missing %}
before{% extends 'middle' %}after{% set title = 'T' %}{% block head %}c{{ super() }}{% endblock %}{% block row %}({{ i }}){% endblock %}
{% for i in [1] %}{% block a %}{{ i is defined }}{% endblock %}{% endfor %}{{ self.a() }}
{% extends 'strict' %}{% block needed %}given{% endblock %}{% if false %}{{ 1 | nope }}{% endif %}
`);

export const valid = [...expressions.map((expression) => `{{ ${expression} }}`), ...statements];

export const invalid = lines(String.raw`
{% if nope %}{% endif %}
{% for x in nope %}{% endfor %}
{{ nope == 1 }}
{{ nope.a | default(1) }}
{{ nope ~ '' }}
{{ nope | length }}
{{ nope in [1] }}
{{ 'a' + 1 }}
{{ 1 < 'a' }}
{{ 1 in 'a' }}
{{ 1 / 0 }}
{{ [1][1] }}
{{ {[1]: 2} }}
{{ {}.iteritems() }}
{{ ''.__class__ }}
{{ none | join }}
{{ [1] | select | length }}
{{ ','.join([1]) }}
{{ '%d' % 'a' }}
{{ '%s' % (1, 2) }}
{{ '{} {}'.format(1) }}
{{ {1: 1, 'a': 2} | json }}
{{ '[1,]' | load_json }}
{{ 1 | indent }}
{% set a, b = [1] %}
{% set d = {} %}{% set d.a = 1 %}
{% macro m(a) %}{% endmacro %}{{ m(1, 2) }}
{% macro m(a) %}{% endmacro %}{{ m(b=1) }}
{% macro m() %}{% endmacro %}{% call m() %}{% endcall %}
{% from 'lib' import _own %}
{% include 'nope' %}
{% extends 'strict' %}
{% break %}
{% if 1 %}{% endfor %}
{{ 'C:\users' }}
{{ 0644 }}
{{ f(a=1, 2) }}
{{ (1] }}
{{ }}
{# open
`);
