import {
  after,
  joinChecked,
  mapSequentially,
  checkTextLength,
  PyError,
  type Awaitable,
  type PyValue,
} from '../../../python/index.js';
import { attributeOf, itemOf } from './access.js';
import { formatValue } from './format-spec.js';
import { converted } from './percent-format.js';

const PIECE = /[^{}]+|\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}|[{}]/g;
const FIELD = /^\{([^.[!:{]*)((?:\.[^.[!:]+|\[[^\]]+\])*)(?:!([sra]))?(?::(.*))?\}$/s;

/** `template.format(...)` */
export function braceFormat(
  template: string,
  args: readonly PyValue[],
  named: (name: string) => PyValue | undefined,
): Awaitable<string> {
  let automatic = 0;
  let numbered = false;
  let length = 0;

  const argument = (name: string): PyValue => {
    numbered ||= /^\d+$/.test(name);
    const value = name === '' ? args[automatic++] : /^\d+$/.test(name) ? args[Number(name)] : named(name);
    if (numbered && automatic > 0) throw new PyError('A format cannot have both {} and numbered fields.');
    if (value === undefined) throw new PyError(`This format is given no value for {${name}}.`);
    return value;
  };

  const fillPiece = (piece: string): Awaitable<string> => {
    if (piece === '{{' || piece === '}}') return piece.charAt(0);
    if (!/^[{}]/.test(piece)) return piece;
    const match = FIELD.exec(piece);
    if (!match) throw new PyError(`"${piece}" is not a valid field of a format. For a brace, write two.`);
    const [, name = '', path = '', conversion, spec = ''] = match;
    const found = (path.match(/\.[^.[]+|\[[^\]]+\]/g) ?? []).reduce<Awaitable<PyValue>>(
      (subject, step) => after(subject, (value) => follow(value, step)),
      argument(name),
    );
    return after(found, (value) =>
      after(fill(spec), (format) => {
        const text = formatValue(conversion ? converted(value, conversion) : value, format);
        checkTextLength((length += text.length));
        return text;
      }),
    );
  };

  const fill = (text: string): Awaitable<string> =>
    after(mapSequentially(text.match(PIECE) ?? [], fillPiece), (pieces) => joinChecked(pieces, '', String));
  return fill(template);
}

function follow(value: PyValue, step: string): Awaitable<PyValue> {
  if (step.startsWith('.')) return attributeOf(value, step.slice(1));
  const key = step.slice(1, -1);
  return itemOf(value, /^\d{1,15}$/.test(key) ? Number(key) : key);
}
