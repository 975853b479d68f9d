// Jinja's filters for HTML, XML and URLs.
import {
  defineFunction,
  iterate,
  PyDict,
  PyError,
  str,
  Undefined,
  type PyValue,
} from '../../../python/index.js';
import { asDict, asFlag, asInt, asOptionalText } from '../python/arguments.js';
import { split } from '../python/text.js';
import { isIterable } from './tests.js';
import { onText } from './text.js';

const ESCAPES = new Map(
  Object.entries({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' }),
);
const ENTITIES = new Map(
  Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: '\xa0', copy: '©', reg: '®' }),
);

const escape = (text: string): string => text.replace(/[&<>"']/g, (char) => ESCAPES.get(char) ?? char);

function stripTags(text: string): string {
  const bare = split(text.replace(/<!--[^]*?-->/g, '').replace(/<[^>]*>/g, ''), undefined, -1).join(' ');
  return bare.replace(/&(#x[\da-f]{1,5}|#\d{1,6}|\w+);/gi, (whole, name: string) =>
    name.startsWith('#') ? String.fromCodePoint(Number(`0${name.slice(1)}`)) : (ENTITIES.get(name) ?? whole),
  );
}

function quoteForUrl(value: PyValue, inQuery: boolean): string {
  return Buffer.from(str(value))
    .toString('latin1')
    .replace(inQuery ? /[^\w.~-]/g : /[^\w.~/-]/g, (byte) =>
      inQuery && byte === ' ' ? '+' : `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
    );
}

function urlEncode(value: PyValue): string {
  if (typeof value === 'string' || !isIterable(value)) return quoteForUrl(value, false);
  const pairs = value instanceof PyDict ? value.entries() : iterate(value).map(iterate);
  if (pairs.some((pair) => pair.length !== 2))
    throw new PyError('urlencode takes text, a dict or a list of pairs.');
  return pairs.map((pair) => pair.map((part) => quoteForUrl(part, true)).join('=')).join('&');
}

const WEB_ADDRESS = new RegExp(
  String.raw`^(?:(?:https?://|www\.)(?:[\w%-]+\.)*(?:[a-z]{2,63}|xn--[\w%]{2,59})` +
    String.raw`|(?:[\w%-]{2,63}\.)+(?:com|net|int|edu|gov|org|info|mil)` +
    String.raw`|https?://(?:\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:]+\]))(?::\d{1,5})?(?:[/?#]\S*)?$`,
  'i',
);
const MAIL_ADDRESS = /^(?:mailto:)?([^\s:@]+@\w[\w.-]*\.\w+)$/;

/** Splits a word into the brackets before an address, the address, and the punctuation after it. */
function isolate(word: string): [string, string, string] {
  const head = /^(?:[(<]|&lt;)*/.exec(word)?.[0] ?? '';
  let tail = /(?:[)>.,]|&gt;){0,100}$/.exec(word.slice(head.length))?.[0] ?? '';
  let middle = word.slice(head.length, word.length - tail.length);
  while (middle.split('(').length > middle.split(')').length && tail.includes(')')) {
    middle += tail.slice(0, tail.indexOf(')') + 1);
    tail = word.slice(head.length + middle.length);
  }
  return [head, middle, tail];
}

const urlize = defineFunction(
  'urlize',
  ['value', 'trim_url_limit?', 'nofollow?', 'target?', 'rel?', 'extra_schemes?'],
  ([value, limit, noFollow, target = null, rel, schemes]) => {
    const relations = new Set([...split(asOptionalText(rel) ?? '', undefined, -1), 'noopener']);
    if (asFlag(noFollow)) relations.add('nofollow');
    const more = ` rel="${escape([...relations].sort().join(' '))}"${asFlag(target) ? ` target="${escape(str(target))}"` : ''}`;
    const longest = asInt(limit ?? Number.MAX_SAFE_INTEGER);
    const prefixes = iterate(schemes ?? []).map(str);
    const link = (text: string): string => {
      const shown = text.length > longest ? `${text.slice(0, longest)}...` : text;
      if (WEB_ADDRESS.test(text))
        return `<a href="${/^https?:\/\//.test(text) ? '' : 'https://'}${text}"${more}>${shown}</a>`;
      const mail = text.startsWith('www.') ? undefined : MAIL_ADDRESS.exec(text)?.[1];
      if (mail) return `<a href="mailto:${mail}">${mail}</a>`;
      return prefixes.some((prefix) => text !== prefix && text.startsWith(prefix))
        ? `<a href="${text}"${more}>${text}</a>`
        : text;
    };
    return escape(str(value)).replace(/\S+/g, (word) => {
      const [head, middle, tail] = isolate(word);
      return head + link(middle) + tail;
    });
  },
);

export const MARKUP_FILTERS = [
  ...['escape', 'e', 'forceescape'].map((name) => onText(name, escape)),
  onText('safe', String),
  onText('striptags', stripTags),
  urlize,
  defineFunction('urlencode', ['value'], ([value]) => urlEncode(value)),
  defineFunction('xmlattr', ['d', 'autospace?'], ([value, spaceFirst]) => {
    const attributes = asDict(value)
      .entries()
      .filter(([, item]) => item !== null && !(item instanceof Undefined));
    if (attributes.some(([name]) => /[\s/>=]/.test(str(name)))) {
      throw new PyError('The name of an attribute cannot hold white space, "/", ">" or "=".');
    }
    const text = attributes.map(([name, item]) => ` ${escape(str(name))}="${escape(str(item))}"`).join('');
    return asFlag(spaceFirst, true) ? text : text.slice(1);
  }),
];
