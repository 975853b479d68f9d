import picomatch from 'picomatch';
import type { PackageManager, Version } from '../../platform/packages.js';

type CompareParts = PackageManager['compareParts'];

const OPERATOR = /^(<=|>=|<<|>>|!=|==|[<>=])?\s*(.*)$/s;
const TERM = String.raw`(?:(?:<=|>=|<<|>>|!=|==|[<>=])\s*)?[\w*?][\w.+~^:*?-]*`;

/** A version, a glob or a comparison; several, with commas between them, must all hold. */
export const VERSION_WISH = new RegExp(String.raw`^${TERM}(?:\s*,\s*${TERM})*$`);

export function parseVersion(text: string): Version {
  const [, epoch, rest = ''] = /^(?:(\d+):)?(.*)$/s.exec(text) ?? [];
  const dash = rest.lastIndexOf('-');
  return {
    ...(epoch !== undefined && { epoch: Number(epoch) }),
    upstream: dash < 0 ? rest : rest.slice(0, dash),
    ...(dash >= 0 && { release: rest.slice(dash + 1) }),
  };
}

/** Orders two whole versions. */
export function compareVersions(left: string, right: string, compareParts: CompareParts): number {
  const { epoch = 0, upstream, release = '' } = parseVersion(right);
  return compareToWritten(parseVersion(left), { epoch, upstream, release }, compareParts);
}

/** An epoch or a release counts only where it was written. */
function compareToWritten(actual: Version, written: Version, compareParts: CompareParts): number {
  return (
    (written.epoch === undefined ? 0 : Math.sign((actual.epoch ?? 0) - written.epoch)) ||
    compareParts(actual.upstream, written.upstream) ||
    (written.release === undefined ? 0 : compareParts(actual.release ?? '', written.release))
  );
}

export function satisfies(version: string, wish: string | undefined, compareParts: CompareParts): boolean {
  return wish?.split(',').every((term) => satisfiesTerm(version, term.trim(), compareParts)) ?? true;
}

function satisfiesTerm(version: string, term: string, compareParts: CompareParts): boolean {
  const [, operator = '=', written = ''] = OPERATOR.exec(term) ?? [];
  const actual = parseVersion(version);
  const order = compareToWritten(actual, parseVersion(written), compareParts);
  if (operator.startsWith('<')) return order < 0 || (operator === '<=' && order === 0);
  if (operator.startsWith('>')) return order > 0 || (operator === '>=' && order === 0);
  const epoch = written.includes(':') ? `${actual.epoch ?? 0}:` : '';
  const spellings = [actual.upstream, version.replace(/^\d+:/, '')].map((spelling) => epoch + spelling);
  // An upstream version may hold a dash itself, so `1.0-rc1` can also be all upstream.
  const equal =
    order === 0 || spellings.some((spelling) => picomatch.isMatch(spelling, written, { noextglob: true }));
  return equal !== (operator === '!=');
}
