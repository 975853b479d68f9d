// A certificate's subject and extensions: from a step's arguments to OpenSSL's syntax, and back from what it prints.
import { domainToASCII } from 'node:url';
import { z } from 'zod';
import { oneLine } from '../../api/arguments.js';
import { ArgumentError } from '../../api/state.js';

/** Salt's names for a subject's attributes, in the order in which it writes them, with OpenSSL's names. */
const ATTRIBUTES = {
  C: ['C', 'country, as two letters'],
  ST: ['ST', 'state or province'],
  L: ['L', 'locality'],
  STREET: ['street', 'street'],
  O: ['O', 'organization'],
  OU: ['OU', 'organizational unit'],
  CN: ['CN', 'common name'],
  MAIL: ['emailAddress', 'mail address'],
  SN: ['SN', 'surname'],
  GN: ['GN', 'given name'],
  UID: ['UID', 'user id'],
  SERIALNUMBER: ['serialNumber', 'serial number'],
} as const;

/** OpenSSL works out `authorityKeyIdentifier` from `subjectKeyIdentifier`, so they keep this order. */
const EXTENSIONS = {
  subjectAltName: '`[DNS:example.org, IP:192.0.2.1]`',
  basicConstraints: '`critical, CA:true, pathlen:0`',
  keyUsage: '`critical, keyCertSign, cRLSign`',
  extendedKeyUsage: '`serverAuth, clientAuth`',
  nameConstraints: '`critical, permitted;DNS:.example.org`',
  authorityInfoAccess: '`OCSP;URI:http://ocsp.example.org`',
  crlDistributionPoints: '`URI:http://example.org/ca.crl`',
  certificatePolicies: '`2.23.140.1.2.1`',
  policyConstraints: '`requireExplicitPolicy:3`',
  inhibitAnyPolicy: '`2`',
  tlsfeature: '`status_request`',
  subjectKeyIdentifier: '`hash`, the default',
  authorityKeyIdentifier: '`keyid:always, issuer`',
} as const;

/** These follow from the keys, which the sample in `wanted_fields` does not have. */
const FROM_KEYS = /^(?:X509v3 )?(?:subject|authority) ?Key ?Identifier$/i;

const text = oneLine.min(1);
const pairs = z.record(z.string(), text);
const extension = z.union([text, z.array(z.union([text, pairs])).min(1), pairs]);

const shapeOf = <Table extends object, Schema>(
  table: Table,
  schemaFor: (entry: Table[keyof Table]) => Schema,
): Record<keyof Table, Schema> =>
  Object.fromEntries(
    Object.entries(table).map(([name, entry]) => [name, schemaFor(entry as Table[keyof Table])]),
  ) as Record<keyof Table, Schema>;

export const fieldArguments = {
  ...shapeOf(ATTRIBUTES, ([, what]) => text.optional().describe(`The subject's ${what}.`)),
  subject: z
    .union([text, z.array(text), pairs])
    .optional()
    .describe('The whole subject instead: `CN=web,O=Example`, a list in the opposite order, or a map.'),
  ...shapeOf(EXTENSIONS, (example) => extension.optional().describe(`An extension, such as ${example}.`)),
};

type Args = z.output<z.ZodObject<typeof fieldArguments>>;

const keysOf = <Table extends object>(table: Table): (keyof Table)[] => Object.keys(table) as (keyof Table)[];

export const isAttribute = (name: string): boolean => Object.hasOwn(ATTRIBUTES, name);

/** One `NAME=value` of RFC 4514, in which a backslash escapes a character or spells a byte. */
function attributeOf(written: string): [string, string] {
  const [, name, value] = /^\s*(\w+)=((?:[^\\+,]|\\.)+)$/u.exec(written) ?? [];
  if (name === undefined || value === undefined)
    throw new ArgumentError(
      'subject',
      `"${written}" must be one NAME=value, with a backslash before any "," or "+".`,
    );
  const unescaped = value.replace(
    /((?:\\[\da-f]{2})+)|\\(.)/giu,
    (_, bytes?: string, character?: string) =>
      character ?? Buffer.from(bytes?.replaceAll('\\', '') ?? '', 'hex').toString(),
  );
  if (/\p{Cc}/u.test(unescaped))
    throw new ArgumentError('subject', 'a subject cannot hold a control character.');
  return [name, unescaped];
}

function attributesOf(args: Args): [string, string][] {
  const { subject } = args;
  const order: string[] = keysOf(ATTRIBUTES);
  if (subject === undefined)
    return keysOf(ATTRIBUTES).flatMap((name) => (args[name] === undefined ? [] : [[name, args[name]]]));
  if (typeof subject === 'string')
    return (subject.match(/(?:[^\\,]|\\.?)+/gu) ?? []).map(attributeOf).reverse();
  if (Array.isArray(subject)) return subject.map(attributeOf);
  return Object.entries(subject).sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
}

/** The subject as `openssl req -subj` takes it. */
export function subjectOf(args: Args): string {
  const names = new Map(Object.entries(ATTRIBUTES).map(([name, [inOpenssl]]) => [name, inOpenssl as string]));
  names.set('DC', 'DC');
  const parts = attributesOf(args).map(([name, value]) => {
    const known = names.get(name);
    if (known === undefined)
      throw new ArgumentError('subject', `a subject has no "${name}". Use ${[...names.keys()].join(', ')}.`);
    return `/${known}=${value.replace(/[\\/+]/g, '\\$&')}`;
  });
  if (parts.length === 0) throw new ArgumentError('CN', 'give the certificate a subject, such as a "CN".');
  return parts.join('');
}

/** Salt takes these words in any case, and OpenSSL in only one. */
const SPELLINGS = new Map(
  ['DNS', 'IP', 'URI', 'RID', 'email', 'CA'].map((word) => [word.toLowerCase(), word]),
);

/** OpenSSL would write a name's bytes as they are, and no client matches a name that is not ASCII. */
function inAscii(name: string, item: string): string {
  const isAscii = (text: string): boolean => /^\p{ASCII}*$/u.test(text);
  if (isAscii(item)) return item;
  const encoded = item.replace(/(?<=\bDNS:)[^/?#:]+$/, (domain) => domainToASCII(domain) || domain);
  if (isAscii(encoded)) return encoded;
  throw new ArgumentError(name, `"${item}" must be ASCII. Write its domain in the xn-- form.`);
}

/** The items of one extension. Only plain text is split at commas, so that a list's item cannot add another. */
function itemsOf(name: string, given: z.output<typeof extension>): string[] {
  const ofMap = (map: Record<string, string>): string[] =>
    Object.entries(map).flatMap(([key, value]) =>
      key !== 'critical' ? `${key}:${value}` : /^(?:true|yes)$/i.test(value) ? key : [],
    );
  const items =
    typeof given === 'string'
      ? given.replace(/^critical\s+(?!,)/, 'critical,').split(',')
      : [given].flat().flatMap((item) => (typeof item === 'string' ? item : ofMap(item)));
  const spelled = items.map((item) => {
    // A leading `@` would name a section of OpenSSL's configuration.
    if (/[,\p{Cc}]|^\s*(?:@|$)/u.test(item))
      throw new ArgumentError(name, `${JSON.stringify(item)} is not one item of "${name}".`);
    return inAscii(
      name,
      item.trim().replace(/^\w+(?=:)/, (word) => SPELLINGS.get(word.toLowerCase()) ?? word),
    );
  });
  return spelled.sort((a, b) => Number(b === 'critical') - Number(a === 'critical'));
}

/** OpenSSL's configuration for the extensions: all of them for signing, and those that can be compared for the sample. */
export function configsOf(args: Args): { readonly signing: string; readonly sample: string } {
  const given = { ...args, subjectKeyIdentifier: args.subjectKeyIdentifier ?? 'hash' };
  const config = (names: (keyof typeof EXTENSIONS)[]): string => {
    const lines = names.flatMap((name) => {
      const value = given[name];
      return value === undefined
        ? []
        : `${name}=${itemsOf(name, value)
            .join(',')
            .replace(/[\\$#"'`]/g, '\\$&')}`;
    });
    return [
      '[req]',
      'distinguished_name=subject',
      'string_mask=utf8only',
      '[subject]',
      '[extensions]',
      ...lines,
    ].join('\n');
  };
  const all = keysOf(EXTENSIONS);
  return { signing: config(all), sample: config(all.filter((name) => !FROM_KEYS.test(name))) };
}

export interface Fields {
  /** The hash of the signature, where its algorithm names one. */
  readonly digest: string | undefined;
  /** The subject, and each extension under OpenSSL's title for it. */
  readonly values: ReadonlyMap<string, string>;
}

/** Reads the output of `print_fields`, in which an extension's title is indented by 12 spaces and its value by more. */
export function parseFields(printed: string): Fields {
  const values = new Map([['subject', /^ {8}Subject: ?(.*)/m.exec(printed)?.[1] ?? '']]);
  for (const block of printed.split(/^ {12}(?=\S)/m).slice(1)) {
    const [head = '', ...lines] = block.split('\n').map((line) => line.trim());
    const [title = '', critical] = head.split(/: */);
    if (!FROM_KEYS.test(title))
      values.set(title.replace('X509v3 ', ''), [critical, ...lines].filter(Boolean).join(', '));
  }
  const digest = /Signature Algorithm: .*?(sha\d+|md5)/i.exec(printed)?.[1]?.toLowerCase();
  return { digest, values };
}
