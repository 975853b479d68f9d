import { characterSet, escapedCharacter, literal, membersOf, type Alphabet } from './characters.js';
import { FLAG_LETTERS, FLAGS, parseFlags } from './flags.js';
import { PatternError, Reader } from './reader.js';

export interface Pattern {
  /** The translated expression, with the `g` flag. Python's group N is the named group `gN`. */
  readonly regex: RegExp;
  readonly groups: number;
  /** The number of each named group. */
  readonly names: ReadonlyMap<string, number>;
  /** True if the pattern has a literal carriage return that is not optional. */
  readonly needsReturn: boolean;
}

const DEEPEST = 100;
const REPEAT = /[*+?]|\{(\d+|\d*,\d*)\}/y;
const NAME = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;

const bitsOf = (letters = ''): number =>
  letters.split('').reduce((bits, letter) => bits | (FLAG_LETTERS[letter] ?? 0), 0);

/** Translates a pattern of Python's `re`. Throws a PatternError. */
export function compilePattern(pattern: string, flags = 0): Pattern {
  return new Translation(pattern).whole(parseFlags(flags));
}

class Translation extends Reader {
  private groups = 0;
  private atomics = 0;
  private depth = 0;
  private behind = 0;
  private needsReturn = false;
  private spellsCases = false;
  private readonly names = new Map<string, number>();
  /**
   * The groups that are certain to have matched at this point. A backreference to an unmatched group fails in
   * Python and succeeds in JavaScript, so only references to these groups are allowed.
   */
  private matched = new Set<number>();

  whole(given: number): Pattern {
    let flags = given;
    for (let set; (set = this.skipComments(flags).take(/\(\?([aimsux]+)\)/y));) flags |= bitsOf(set[1]);
    this.spellsCases = (flags & FLAGS.ASCII) !== 0 || /\(\?[-a-z]*[ai][-a-z]*:/.test(this.text);
    const source = this.alternatives(flags);
    if (!this.done) this.fail('a ) that nothing opened');
    const { groups, names, needsReturn } = this;
    try {
      const regex = new RegExp(source, flags & FLAGS.IGNORECASE && !this.spellsCases ? 'giu' : 'gu');
      return { regex, groups, names, needsReturn };
    } catch (error) {
      throw new PatternError(String(error).replace(/^.*: /s, '').toLowerCase());
    }
  }

  private skipComments(flags: number): this {
    this.take(flags & FLAGS.VERBOSE ? /(?:[\t-\r ]|#[^\n]*|\(\?#[^)]*\))*/y : /(?:\(\?#[^)]*\))*/y);
    return this;
  }

  private alternatives(flags: number): string {
    const before = this.matched;
    const branches: string[] = [];
    do {
      this.matched = new Set(before);
      let branch = '';
      while (!this.skipComments(flags).take(/(?=[|)]|$)/y)) branch += this.repeated(flags);
      branches.push(branch);
    } while (this.take(/\|/y));
    if (branches.length > 1) this.matched = before;
    return branches.join('|');
  }

  private repeated(flags: number): string {
    const anchor = this.anchor(flags);
    if (anchor) return anchor;
    const before = new Set(this.matched);
    const atom = this.atom(flags);
    const [sign, counts] = this.skipComments(flags).take(REPEAT) ?? [];
    const repeat = counts === undefined ? sign : `{${counts.replace(/^,/, '0,')}}`;
    if (/^(?:[*?]|\{0+\D)/.test(repeat ?? '')) this.matched = before;
    else if (atom === '\\u{d}') this.needsReturn = true;
    if (repeat === undefined) return atom;
    const modifier = this.take(/[?+]/y)?.[0] ?? '';
    return modifier === '+' ? this.atomic(`(?:${atom})${repeat}`) : `(?:${atom})${repeat}${modifier}`;
  }

  private anchor(flags: number): string | undefined {
    const anchor = this.take(/[$^]|\\[AZbB]/y)?.[0];
    if (anchor === undefined) return undefined;
    const multiline = flags & FLAGS.MULTILINE;
    const word = `[${membersOf('w', this.alphabet(flags))}]`;
    return {
      '^': multiline ? '(?<=^|\\n)' : '^',
      $: multiline ? '(?=\\n|$)' : '(?=\\n?$)',
      '\\A': '^',
      '\\Z': '$',
      '\\b': `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`,
      '\\B': `(?:(?<=${word})(?=${word})|(?<!${word})(?!${word})(?:(?<=[^])|(?=[^])))`,
    }[anchor];
  }

  private atom(flags: number): string {
    const { at } = this;
    const alphabet = this.alphabet(flags);
    if (this.take(REPEAT)) this.fail('nothing to repeat', at);
    const character = this.next();
    if (character === '.') return flags & FLAGS.DOTALL ? '[^]' : '[^\\n]';
    if (character === '[') return characterSet(this, alphabet);
    if (character === '(') return this.group(flags, at);
    if (character !== '\\') return literal(character, alphabet);
    const set = this.take(/[dsw]/iy)?.[0];
    if (set) return `[${set < 'a' ? '^' : ''}${membersOf(set, alphabet)}]`;
    const number = this.take(/(?![0-7]{3})[1-9]\d?/y)?.[0];
    return number ? this.reference(Number(number), flags, at) : literal(escapedCharacter(this), alphabet);
  }

  private group(flags: number, at: number): string {
    const referred = this.take(/\?P=([^)]*)\)/y)?.[1];
    if (referred !== undefined) return this.reference(this.names.get(referred) ?? Infinity, flags, at);
    if (this.take(/\?>/y)) return this.atomic(this.inside(flags, at));

    const look = this.take(/\?<?[=!]/y)?.[0];
    if (look) {
      const [before, backwards] = [this.matched, Number(look.includes('<'))];
      this.behind += backwards;
      const body = this.inside(flags, at);
      this.behind -= backwards;
      if (look.endsWith('!')) this.matched = before;
      return `(${look}${body})`;
    }
    const scoped = this.take(/\?([aimsux]*)(?:-([imsx]+))?:/y);
    if (scoped) {
      const dropped = bitsOf(scoped[2]) | (scoped[1]?.includes('u') ? FLAGS.ASCII : 0);
      return `(?:${this.inside((flags | bitsOf(scoped[1])) & ~dropped, at)})`;
    }
    if (this.take(/\?[aimsux]+\)/y)) this.fail('flags must stand at the start of the pattern, not', at);
    if (this.take(/\?\(/y)) this.fail('a conditional group, which is not supported,', at);
    const name = this.take(/\?P<([^>]*)>/y)?.[1];
    if (name === undefined && this.take(/\?/y))
      this.fail('an unknown kind of group (a named one is (?P<name>...))', at);
    if (name !== undefined && (!NAME.test(name) || this.names.has(name)))
      this.fail(`the group name "${name}" is bad or used twice`, at);
    const number = ++this.groups;
    if (name !== undefined) this.names.set(name, number);
    const body = this.inside(flags, at);
    this.matched.add(number);
    return `(?<g${number}>${body})`;
  }

  private inside(flags: number, at: number): string {
    if (++this.depth > DEEPEST) this.fail('groups are nested too deeply', at);
    const body = this.alternatives(flags);
    this.depth--;
    return this.take(/\)/y) ? body : this.fail('a ( that is never closed', at);
  }

  /**
   * JavaScript has no atomic groups. A lookahead with a backreference acts as one, as it is never backtracked
   * into.
   */
  private atomic(body: string): string {
    if (this.behind > 0) this.fail('an atomic group in a lookbehind, which is not supported,');
    const name = `a${++this.atomics}`;
    return `(?=(?<${name}>${body}))\\k<${name}>`;
  }

  private reference(number: number, flags: number, at: number): string {
    if (number > this.groups) this.fail('a reference to a group that does not exist', at);
    if (!this.matched.has(number))
      this.fail('a reference to a group that may not have matched (write (x?) for (x)?)', at);
    if (this.behind > 0 || this.alphabet(flags).bothCases)
      this.fail('a reference in a lookbehind or under (?i:...), which is not supported,', at);
    return `\\k<g${number}>`;
  }

  private alphabet(flags: number): Alphabet {
    return {
      ascii: (flags & FLAGS.ASCII) !== 0,
      bothCases: this.spellsCases && (flags & FLAGS.IGNORECASE) !== 0,
    };
  }
}
