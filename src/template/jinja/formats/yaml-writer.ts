// PyYAML's `safe_dump` with libyaml, byte for byte: a rendered file must equal the one that Salt wrote.
import {
  checkNesting,
  iterate,
  PyDict,
  PyError,
  PyObject,
  PyTuple,
  resolveDeferred,
  Undefined,
  type PyValue,
} from '../../../python/index.js';
import { sortByKeys } from '../python/comparisons.js';
import { YamlEmitter } from './yaml-emitter.js';
import { LINE_BREAK, quoteFor, spellForYaml } from './yaml-scalars.js';

interface YamlOptions {
  /** PyYAML's `default_flow_style`. If undefined, only lists and dicts that hold just scalars go in brackets. */
  readonly flow?: boolean;
  readonly indent?: number;
  readonly width?: number;
  readonly sortKeys?: boolean;
  readonly unicode?: boolean;
}

interface Collection {
  readonly isDict: boolean;
  /** For a dict, keys and values alternate. */
  children: Item[];
  /** The YAML anchor, set when the same collection occurs a second time. */
  anchor?: string;
  written?: boolean;
}

/** A text that may still need quotes, another scalar in its final spelling, or a collection. */
type Item = string | { readonly spelt: string } | Collection;

interface NodePosition {
  /** The indentation of the enclosing collection. Undefined at the top level. */
  readonly indent?: number;
  readonly inFlow?: boolean;
  readonly inDict?: boolean;
  readonly isSimpleKey?: boolean;
}

const LONGEST_SIMPLE_KEY = 128;

const isCollection = (item: Item): item is Collection => typeof item === 'object' && 'children' in item;

/** Returns the YAML without a final line end. */
export function writeYaml(value: PyValue, options: YamlOptions): string {
  const writer = new YamlWriter(options);
  writer.write(writer.represent(value, 0), {});
  return writer.emitter.text;
}

class YamlWriter {
  readonly emitter: YamlEmitter;
  private readonly step: number;
  private readonly seen = new Map<PyValue, Collection>();
  private anchors = 0;

  constructor(private readonly options: YamlOptions) {
    const { indent = 2, width = 80, unicode = true } = options;
    this.step = indent > 1 && indent < 10 ? indent : 2;
    this.emitter = new YamlEmitter(width < 0 ? Infinity : width > this.step * 2 ? width : 80, unicode);
  }

  represent(given: PyValue, depth: number): Item {
    const value = resolveDeferred(given);
    if (typeof value === 'string') return value;
    if (value instanceof Undefined) return { spelt: 'NULL' };
    if (value instanceof PyObject && !value.iterate)
      throw new PyError(`A ${value.typeName} cannot be written as YAML.`);
    if (!(
      Array.isArray(value) ||
      value instanceof PyDict ||
      value instanceof PyTuple ||
      value instanceof PyObject
    )) {
      return { spelt: spellForYaml(value) };
    }
    const known = this.seen.get(value);
    if (known) {
      known.anchor ??= `id${String(++this.anchors).padStart(3, '0')}`;
      return known;
    }
    checkNesting(depth);
    const collection: Collection = { isDict: value instanceof PyDict, children: [] };
    if (!(value instanceof PyTuple && value.items.length === 0)) this.seen.set(value, collection);
    const children = value instanceof PyDict ? this.entriesOf(value).flat(1) : iterate(value);
    collection.children = children.map((child) => this.represent(child, depth + 1));
    return collection;
  }

  private entriesOf(dict: PyDict): [PyValue, PyValue][] {
    return dict.ordered || this.options.sortKeys === false ? dict.entries() : sortedEntries(dict);
  }

  write(item: Item, position: NodePosition): void {
    const { emitter, step, options } = this;
    const deeper = (position.indent ?? 0) + step;
    if (typeof item === 'string') {
      const quote = quoteFor(item, position.inFlow ?? false, options.unicode ?? true);
      emitter.scalar(item, quote, position.isSimpleKey ? undefined : deeper);
    } else if (!isCollection(item)) emitter.word(item.spelt);
    else if (item.written) emitter.word(`*${item.anchor ?? ''}${position.isSimpleKey ? ' ' : ''}`);
    else {
      item.written = true;
      if (item.anchor) emitter.word(`&${item.anchor}`);
      const prefersFlow = options.flow ?? !item.children.some(isCollection);
      if (position.inFlow || prefersFlow || item.children.length === 0) this.writeFlow(item, deeper);
      else if (position.indent === undefined) this.writeBlock(item, 0);
      else
        this.writeBlock(
          item,
          !item.isDict && position.inDict && !emitter.inMargin ? position.indent : deeper,
        );
    }
  }

  private writeFlow({ isDict, children }: Collection, indent: number): void {
    const { emitter } = this;
    let isSimpleKey = false;
    emitter.open(isDict ? '{' : '[');
    for (const [index, child] of children.entries()) {
      const isValue = isDict && index % 2 === 1;
      if (!isValue && index > 0) emitter.put(',');
      if (emitter.isFull && !isSimpleKey) emitter.indentTo(indent);
      if (isSimpleKey) emitter.put(':');
      else if (isValue) emitter.word(':');
      isSimpleKey = isDict && !isValue && canBeSimpleKey(child);
      if (isDict && !isValue && !isSimpleKey) emitter.word('?');
      this.write(child, { indent, inFlow: true, isSimpleKey });
    }
    emitter.put(isDict ? '}' : ']');
  }

  private writeBlock({ isDict, children }: Collection, indent: number): void {
    const { emitter } = this;
    let isSimpleKey = false;
    for (const [index, child] of children.entries()) {
      const isKey = isDict && index % 2 === 0;
      const followsSimpleKey = isSimpleKey;
      isSimpleKey = isKey && canBeSimpleKey(child);
      if (followsSimpleKey) emitter.put(':');
      else if (isSimpleKey) emitter.indentTo(indent);
      else emitter.mark(isKey ? '?' : isDict ? ':' : '-', indent);
      this.write(child, { indent, inDict: isDict, isSimpleKey });
    }
  }
}

function canBeSimpleKey(key: Item): boolean {
  if (isCollection(key)) return key.written === true || key.children.length === 0;
  const text = typeof key === 'string' ? key : key.spelt;
  return Buffer.byteLength(text) <= LONGEST_SIMPLE_KEY && !LINE_BREAK.test(text);
}

/** Sorts by key. If the keys cannot be compared, such as texts and numbers, their order is kept. */
function sortedEntries(dict: PyDict): [PyValue, PyValue][] {
  try {
    return sortByKeys(dict.entries(), dict.keys());
  } catch (error) {
    if (error instanceof PyError) return dict.entries();
    throw error;
  }
}
