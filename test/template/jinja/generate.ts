// Generates random templates from a seed. Many are invalid, and then both tssh and Jinja2 must refuse them.
import fc from 'fast-check';

const pick = (text, separator = ' ') => fc.constantFrom(...text.split(separator));
/** A tag for template literals: each `${...}` is a fast-check arbitrary, and so is the result. */
const mix = (parts, ...holes) => fc.tuple(...holes).map((values) => String.raw({ raw: parts }, ...values));
const several = (item, separator, maxLength = 4) =>
  fc.array(item, { maxLength, size: 'max' }).map((items) => items.join(separator));
const either = (...options) => fc.oneof({ maxDepth: 3, depthIdentifier: 'template' }, ...options);

const small = fc.integer({ min: -3, max: 6 }).map(String);
const scalar = pick(
  '0 1 2 7 -3 255 1000000 9007199254740993 true false 0.5 2.5 -1.25 0.1 1e16 1e-7 123456.789 3.0',
);
const quoted = (pieces, most) =>
  several(fc.constantFrom(...pieces), '', most).map((text) => JSON.stringify(text));
const words = quoted([...'abAB  ,-_1.\'"\n\té😀', 'foo', '12'], 7);
const spec = mix`${pick('|||<|>|^|*^|0=', '|')}${pick('|||+| ', '|')}${pick('|||#|0', '|')}${pick('|1|8|13', '|')}${pick('|||,|_', '|')}${pick('||.0|.2|.11', '|')}${pick('||d|f|e|g|G|x|b|%|s', '|')}`;
const percent = mix`%${pick('|||-|+|0|#| |+0', '|')}${pick('|3|12', '|')}${pick('||.0|.3', '|')}${pick('s r d f e g x X o')}`;

const { any, truth, list } = fc.letrec((tie) => {
  const [number, text, list, dict, truth, any] = ['number', 'text', 'list', 'dict', 'truth', 'any'].map(tie);
  const bounds = mix`${fc.oneof(small, pick(''))}:${fc.oneof(small, pick(''))}${pick('||:2|:-1|:-2', '|')}`;
  return {
    number: either(
      scalar,
      mix`(${number} ${pick('+ - * // %')} ${number})`,
      mix`(${small} ${pick('/ **')} ${pick('1 2 4')})`,
      mix`(${any} | ${pick('int float length')})`,
      mix`(${number} | ${pick("abs round round(1) round(-1) round(1,'floor')")})`,
      mix`${text}.${pick('find rfind count')}(${words}, ${small})`,
    ),
    text: either(
      words,
      mix`(${any} ~ ${any})`,
      mix`${text}[${bounds}]`,
      mix`${text}.${pick('strip lstrip rstrip title capitalize upper swapcase expandtabs')}()`,
      mix`${text}.${pick('center ljust rjust zfill')}(${small})`,
      mix`${text}.replace(${words}, ${words}, ${small})`,
      mix`(${any} | ${pick('string trim title lower json tojson pprint urlencode')})`,
      mix`(${text} | ${pick('indent indent(1,true) wordwrap(3) truncate(4,false,".",0) center(9) quote yaml_dquote')})`,
      mix`(${list} | join(${words}))`,
      mix`('${percent}' % (${fc.oneof(scalar, any)},))`,
      mix`'{:${spec}}'.format(${fc.oneof(scalar, scalar, words)})`,
    ),
    list: either(
      fc.oneof(mix`[${several(scalar, ', ')}]`, mix`[${several(words, ', ')}]`),
      mix`[${several(any, ', ')}]`,
      mix`(${list} + ${list})`,
      mix`${list}[${bounds}]`,
      mix`${text}.${pick('split rsplit')}(${fc.oneof(words, pick("none ',' 'a'"))}, ${small})`,
      mix`(${list} | ${pick("sort sort(true) reverse select reject('string') map('string') map('int') batch(2) slice(2,0)")} | list)`,
      mix`(${dict} | ${pick('dictsort items list')} | list)`,
    ),
    dict: either(
      mix`{${several(mix`${words}: ${scalar}`, ', ')}}`,
      mix`{${several(mix`${fc.oneof(words, scalar)}: ${any}`, ', ')}}`,
    ),
    truth: either(
      pick('true false none'),
      mix`(${number} ${pick('< <= == > !=')} ${number})`,
      mix`(${any} ${pick('==,!=,<,in,not in,and,or', ',')} ${any})`,
      mix`(${any} is ${pick('string number integer float mapping sequence iterable none defined lower')})`,
      mix`${text}.${pick('isdigit isalpha isalnum isspace islower istitle')}()`,
    ),
    any: fc.oneof(
      number,
      text,
      list,
      dict,
      truth,
      either(scalar, mix`later(${any})`, mix`(${any} if ${any} else ${any})`),
    ),
  };
});

const name = pick('a b c');
const gap = pick('|||x| |\n|  \n  |\n\t|y \n|\r\n', '|');
const sign = pick('|||-|+', '|');
const tag = (inside) =>
  mix`${gap}{%${sign} ${typeof inside === 'string' ? fc.constant(inside) : inside} ${sign}%}${gap}`;
const value = fc.oneof(name, small, mix`later(${name})`, mix`${name} ~ ${name}`);

const { body } = fc.letrec((tie) => ({
  body: several(tie('statement'), '', 3),
  statement: fc.oneof(
    { maxDepth: 3 },
    mix`${gap}{{${pick('|-', '|')} ${value} ${pick('|-', '|')}}}${gap}`,
    tag(mix`set ${name} = ${value}`),
    mix`${gap}{#${sign} note ${sign}#}${gap}`,
    mix`${gap}{%${sign} raw ${pick('|-', '|')}%}${gap}{{ a }}${tag('endraw')}`,
    mix`${tag(mix`if ${value}`)}${tie('body')}${tag('else')}${tie('body')}${tag('endif')}`,
    mix`${tag(mix`for ${name} in range(${small})`)}{{ loop.revindex }}${tie('body')}${tag('endfor')}`,
    mix`${tag(mix`with ${name} = ${value}`)}${tie('body')}${tag('endwith')}`,
    mix`${tag(mix`set ${name}`)}${tie('body')}${tag('endset')}`,
    mix`${tag('filter upper')}${tie('body')}${tag('endfilter')}`,
    mix`${tag(mix`macro m(${name})`)}${tie('body')}${tag('endmacro')}{{ m(${value}) }}`,
  ),
}));

const yamlText = fc.oneof(
  quoted([...'ab  :#-?,[{\'"\n\t\\é😀\u2028\x85\xa0*!%@', '---', 'word ', 'some longer words here '], 9),
  quoted(['word ', 'some longer words here ', "it's ", ' ', 'x\n', 'é'], 16),
  quoted([...'0178.:_-+e', '0x', 'yes', 'No', 'null', '~', '.inf', '2024-01-02', ' 10:00:00', '<<', '='], 4),
);
const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(yamlText, yamlText, scalar, pick('none shared')),
    mix`[${several(tie('data'), ', ', 5)}]`,
    mix`{${several(mix`${fc.oneof(yamlText, words, words, small)}: ${tie('data')}`, ', ')}}`,
  ),
}));

const options = fc.record({
  trimBlocks: fc.boolean(),
  lstripBlocks: fc.boolean(),
  keepTrailingNewline: fc.boolean(),
});

const KINDS = {
  expressions: fc.record({ source: fc.oneof(mix`{{ ${any} }}`, mix`{{ [${truth}, ${list}] }}`) }),
  formats: fc.record({
    source: fc.oneof(mix`{{ '{:${spec}}'.format(${scalar}) }}`, mix`{{ '${percent}' % ${scalar} }}`),
  }),
  statements: fc.record({ source: body.map((text) => `{% set a, b, c = 1, 0, 'z' %}${text}`), options }),
  yaml: fc.record({
    source: mix`{% set shared = [1, {}] %}{{ ${data} | yaml(${pick('true false none')}) }}`,
  }),
};

export const generate = (numRuns, seed) =>
  Object.entries(KINDS).map(([kind, arbitrary]) => ({
    kind,
    cases: fc.sample(arbitrary, { numRuns, seed }),
  }));
