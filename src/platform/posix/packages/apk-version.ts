import type { VersionOrder } from '../../api/versions.js';
import { compareRuns } from './rpm-version.js';

// A version is NUMBER[.NUMBER]...[LETTER][_SUFFIX[NUMBER]]...[~HASH][-rNUMBER]. Each kind of token is one group.
const TOKEN = /(^\d+|\.\d+)|((?<=\d)[a-z])|(_[a-z]+)|(\d+)|(~[\da-f]+)|(-r\d+)/gy;
const KINDS = ['number', 'letter', 'suffix', 'suffix number', 'hash', 'release', 'end'] as const;

/** Oldest first. Those before the empty one mark a version as older than the same without them. */
const SUFFIXES = ['_alpha', '_beta', '_pre', '_rc', '', '_cvs', '_svn', '_git', '_hg', '_p'];

interface Token {
  readonly kind: (typeof KINDS)[number];
  readonly text: string;
}

const END: Token = { kind: 'end', text: '' };

const tokensOf = (version: string): Token[] =>
  [...version.matchAll(TOKEN)].map(([text, ...groups]) => ({
    kind: KINDS[groups.findIndex(Boolean)] ?? 'end',
    text,
  }));

const compareTexts = (left: string, right: string): number => Number(left > right) - Number(left < right);

/** Where two versions go on with different kinds of token, the one with the greater weight is newer. */
const weightOf = ({ kind, text }: Token): number =>
  kind === 'suffix' && SUFFIXES.indexOf(text) < SUFFIXES.indexOf('') ? -KINDS.length : -KINDS.indexOf(kind);

function compareTokens(left: Token, right: Token): number {
  if (left.kind !== right.kind) return Math.sign(weightOf(left) - weightOf(right));
  if (left.kind === 'suffix') return Math.sign(SUFFIXES.indexOf(left.text) - SUFFIXES.indexOf(right.text));
  // After a dot, a leading zero makes both numbers fractions: 1.02 is older than 1.1.
  const isFraction = left.text.startsWith('.0') || right.text.startsWith('.0');
  if (isFraction || left.kind === 'letter' || left.kind === 'hash')
    return compareTexts(left.text, right.text);
  return compareRuns(left.text.replace(/^\D+/, ''), right.text.replace(/^\D+/, ''));
}

function compare(leftText: string, rightText: string): number {
  const [left, right] = [tokensOf(leftText), tokensOf(rightText)];
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const order = compareTokens(left[index] ?? END, right[index] ?? END);
    if (order !== 0) return order;
  }
  return 0;
}

export const apkOrder: VersionOrder = {
  compare,
  // A release on its own, such as r2, is compared as its number.
  compareParts: (left, right) => compare(left.replace(/^r/, ''), right.replace(/^r/, '')),
};
