import {
  checkTextLength,
  escapeCodePoint,
  numberOf,
  PyDict,
  PyError,
  PyFloat,
  PyTuple,
  repr,
  str,
  Undefined,
  type PyValue,
} from '../../../python/index.js';
import { asDict, asInt, asNumber, wrongType } from './arguments.js';
import { characterOf, formatFloat, formatInt, formatText, type Spec } from './format-spec.js';
import { textLength } from './sequences.js';

const FIELD = /%(?:\(([^)]*)\))?([-+ #0]*)(\*|\d+)?(?:\.(\*|\d*))?[hlL]?(.?)/gs;

/** Applies the conversion `s`, `r` or `a`, as in `{!r}` and `%r`. */
export function converted(value: PyValue, how: string): string {
  if (how === 's') return str(value);
  return how === 'r' ? repr(value) : repr(value).replace(/[\x80-\u{10ffff}]/gu, escapeCodePoint);
}

/** `template % given` */
export function percentFormat(template: string, given: PyValue): string {
  const values = given instanceof PyTuple ? given.items : [given];
  let used = 0;
  let length = 0;
  const next = (): PyValue => {
    const value = values[used++];
    if (value === undefined) throw new PyError('This format has more fields than it is given values.');
    return value;
  };
  const named = (key: string): PyValue => {
    const value = asDict(given, 'What fills a format with named fields').get(key);
    if (value === undefined) throw new PyError(`This format is given no "${key}".`);
    used = values.length;
    return value;
  };
  const result = template.replace(FIELD, (whole, ...groups: (string | undefined)[]) => {
    if (whole === '%%') return '%';
    const [key, flags = '', widthText = '0', precisionText, type = ''] = groups;
    const amount = (text: string): number => (text === '*' ? asInt(next(), 'A width') : Number(text));
    const width = amount(widthText);
    const left = flags.includes('-') || width < 0;
    const zeros = flags.includes('0') && !left && !'srac'.includes(type);
    const spec: Spec = {
      fill: zeros ? '0' : ' ',
      align: left ? '<' : zeros ? '=' : '>',
      sign: ['+', ' '].find((sign) => flags.includes(sign)),
      alternate: flags.includes('#'),
      width: Math.abs(width),
      precision: precisionText === undefined ? undefined : Math.max(0, amount(precisionText)),
      type,
    };
    if (!/[sracdiuoxXeEfFgG]/.test(type))
      throw new PyError(`"${whole}" is not a valid format. For a "%", write two.`);
    const text = formatField(key === undefined ? next() : named(key), spec);
    checkTextLength((length += text.length));
    return text;
  });
  // Python allows an unused dict or list here, since it might have been meant for named fields.
  const mayGoUnused = given instanceof PyDict || Array.isArray(given) || given instanceof Undefined;
  if (used < values.length && !mayGoUnused)
    throw new PyError('This format has fewer fields than it is given values.');
  return result;
}

function formatField(value: PyValue, spec: Spec): string {
  const { type } = spec;
  const what = `A value for "%${type}"`;
  if ('sra'.includes(type)) return formatText(converted(value, type), spec);
  if (type === 'c') {
    const char =
      typeof value === 'string' && textLength(value) === 1 ? value : characterOf(asInt(value, what));
    return formatText(char, { ...spec, precision: undefined });
  }
  if (/[efg]/i.test(type)) return formatFloat(asNumber(value, what), spec);
  const number = numberOf(value) ?? wrongType(what, 'a number', value);
  if (!(value instanceof PyFloat)) return formatInt(BigInt(number), spec);
  if (!'diu'.includes(type) || !Number.isFinite(value.value)) wrongType(what, 'a whole number', value);
  return formatInt(BigInt(Math.trunc(value.value)), spec);
}
