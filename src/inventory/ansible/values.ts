// Reads one file of Ansible's, and turns what it says into vars.
import { nodeOf, type Entry, type Node } from '../../input/node.js';
import { InputError, type Origin } from '../../input/problem.js';
import { decodeText } from '../../input/text-file.js';
import { Scalar } from '../../input/value.js';
import { linesOf, parseYaml } from '../../input/yaml/yaml.js';
import { isLargeNumber } from '../../secrets/derived.js';
import { Secret, type Secrets } from '../../secrets/index.js';
import { quotable } from '../files.js';
import { VarTemplate } from '../tags.js';
import { refuse, type Vars } from './graph.js';
import { integerOf } from './literal.js';
import { reindent } from './reindent.js';
import { decrypt, isVault, vaultValue } from './vault.js';

export interface AnsibleFile {
  readonly text: string;
  readonly locate: (line: number) => Origin;
  readonly secrets: Secrets;
  readonly source?: VarTemplate['source'];
}

/** Decrypts the text if the whole of it is a Vault. Errors never quote the lines of such a file. */
export function openFile(text: string, file: string, secrets: Secrets): AnsibleFile {
  if (!isVault(text)) return { text, secrets, locate: linesOf(file, quotable(text)) };
  const locate = (line: number): Origin => ({ file, line, text: '(encrypted)' });
  const plain = decodeText(decrypt(text, locate(1), secrets), file, 'inventory');
  return { text: plain.replace(/\r\n?/g, '\n'), secrets, locate, source: 'vault' };
}

const WORDS =
  /^(?:|~|null|Null|NULL|true|True|TRUE|yes|Yes|YES|on|On|ON|false|False|FALSE|no|No|NO|off|Off|OFF)$/;
const INTEGER = /^[-+]?(?:0b_*[01][01_]*|0x_*[\da-fA-F][\da-fA-F_]*|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const FLOAT =
  /^(?:(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*)$/;
const LONGEST_NUMBER = 300;

/** Types an unquoted scalar by YAML 1.1: `0644` is octal, `1:30` is 90, and `1e3` is text. */
function plain(text: string): Scalar {
  if (WORDS.test(text)) return Scalar.plain(text);
  if (text.length > LONGEST_NUMBER) return Scalar.of(text);
  const digits = text.replace(/^[-+]|_/g, '');
  if (INTEGER.test(text)) {
    const places = digits.replace(/^0(?=\d)/, '0o').split(':');
    return integerOf(
      text,
      places.reduce((sum, place) => sum * 60n + BigInt(place), 0n),
    );
  }
  if (!FLOAT.test(text)) return Scalar.of(text);
  const size = digits.split(':').reduce((sum, place) => sum * 60 + Number(place), 0);
  return Number.isFinite(size) ? new Scalar(text, text.startsWith('-') ? -size : size) : Scalar.of(text);
}

/** An `!unsafe` value, in which Jinja is not rendered. */
class Unsafe extends Scalar {}

export function parseAnsibleYaml({ text, locate, secrets }: AnsibleFile): Node {
  const unsafe = (node: Node): Node =>
    mapScalars(node, (scalar) => (scalar instanceof Secret ? scalar : new Unsafe(scalar.text, scalar.value)));
  const tagged = (tag: string, node: Node): Node | Scalar | undefined => {
    if (tag === '!unsafe') return unsafe(node);
    const isEncrypted = (tag === '!vault' || tag === '!vault-encrypted') && node.kind === 'scalar';
    return isEncrypted ? vaultValue(node.scalar.text, node.at, secrets) : undefined;
  };
  // Ansible tries a file as JSON first, in which `1e3` is a number.
  const isJson = /^\s*\{\s*"/.test(text);
  const dialect = { tagged, plain: isJson ? undefined : plain, isLenient: true };
  const parse = (yaml: string): Node => parseYaml(yaml, { code: 'inventory', locate, dialect });
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof InputError) || error.message.includes('the limit of')) throw error;
    try {
      return parse(reindent(text));
    } catch {
      // The first error is nearer to a quote or a bracket that was left open.
      throw error;
    }
  }
}

function mapScalars(node: Node, change: (scalar: Scalar, at: Origin) => Scalar): Node {
  if (node.kind === 'scalar') return { ...node, scalar: change(node.scalar, node.at) };
  if (node.kind === 'list') return { ...node, items: node.items.map((item) => mapScalars(item, change)) };
  const entries = [...node.entries].map(([key, entry]): [string, Entry] => [
    key,
    { ...entry, node: mapScalars(entry.node, change) },
  ]);
  return { ...node, entries: new Map(entries) };
}

/** Marks the texts that hold Jinja, and makes secrets of what an encrypted file holds. */
export function varValue(node: Node, file: Pick<AnsibleFile, 'secrets' | 'source'>): Node {
  const { secrets, source } = file;
  return mapScalars(source === 'script' ? unwrapped(node, secrets) : node, (scalar, at) => {
    if (scalar instanceof Secret) return scalar;
    const { text, value } = scalar;
    if (!(scalar instanceof Unsafe) && /\{[{%#]/.test(text))
      return new VarTemplate(text, at, 'jinja', source);
    if (source !== 'vault') return scalar;
    if (typeof value === 'string' || (typeof value === 'number' && isLargeNumber(value))) secrets.learn(text);
    return typeof value === 'string' ? new Secret(() => text) : scalar;
  });
}

/** JSON has no tags, so `ansible-inventory --list` prints a tagged value as a map with one key. */
function unwrapped(node: Node, secrets: Secrets): Node {
  if (node.kind === 'scalar') return node;
  if (node.kind === 'list') return { ...node, items: node.items.map((item) => unwrapped(item, secrets)) };
  const [vault, unsafe] = ['__ansible_vault', '__ansible_unsafe'].map((key) => node.entries.get(key)?.node);
  if (vault?.kind === 'scalar') return nodeOf(vaultValue(vault.scalar.text, node.at, secrets), node.at);
  if (unsafe?.kind === 'scalar') return nodeOf(new Unsafe(unsafe.scalar.text, unsafe.scalar.text), node.at);
  const entries = [...node.entries].map(([key, entry]): [string, Entry] => [
    key,
    { ...entry, node: unwrapped(entry.node, secrets) },
  ]);
  return { ...node, entries: new Map(entries) };
}

export const isNothing = (node: Node): boolean =>
  node.kind === 'scalar' && !(node.scalar instanceof Secret) && node.scalar.value === null;

export function varsIn(node: Node, what: string, file: Pick<AnsibleFile, 'secrets' | 'source'>): Vars {
  const vars = varValue(node, file);
  if (vars.kind === 'map') return vars.entries;
  return isNothing(node)
    ? new Map()
    : refuse(node.at, `${what} must be a map of names and values, as in "port: 80".`);
}
