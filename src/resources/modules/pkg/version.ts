import { wildcard } from '../../../input/stars.js';
import { parseVersion, type Version, type VersionOrder } from '../../../platform/api/versions.js';

const OPERATOR = /^(<=|>=|<<|>>|!=|==|[<>=])?\s*(.*)$/s;
const TERM = String.raw`(?:(?:<=|>=|<<|>>|[<>])\s*\w[\w.+~^:-]*|(?:(?:!=|==|=)\s*)?[\w*?][\w.+~^:*?-]*)`;

/** A version, a glob or a comparison. Several may be separated by commas, and must all be satisfied. */
export const VERSION_CONSTRAINT = new RegExp(String.raw`^${TERM}(?:\s*,\s*${TERM})*$`);

export const satisfies = (version: string, constraint: string | undefined, order: VersionOrder): boolean =>
  constraint?.split(',').every((term) => satisfiesTerm(version, term.trim(), order)) ?? true;

function satisfiesTerm(version: string, term: string, order: VersionOrder): boolean {
  const [, operator = '=', written = ''] = OPERATOR.exec(term) ?? [];
  const actual = parseVersion(version);
  const sign = compareToWritten(actual, parseVersion(written), order);
  if (operator.startsWith('<')) return sign < 0 || (operator === '<=' && sign === 0);
  if (operator.startsWith('>')) return sign > 0 || (operator === '>=' && sign === 0);
  const epoch = written.includes(':') ? `${actual.epoch ?? 0}:` : '';
  // An upstream version may contain a dash, so `1.0-rc1` is also tried as a version with no release.
  const spellings = [actual.upstream, version.replace(/^\d+:/, '')];
  const equal =
    (sign === 0 && !/[*?]/.test(written)) || spellings.some((text) => matchesGlob(epoch + text, written));
  return equal !== (operator === '!=');
}

/** Compares two versions. The epoch and the release are compared only if `written` has them. */
function compareToWritten(actual: Version, written: Version, { compareParts }: VersionOrder): number {
  return (
    (written.epoch === undefined ? 0 : Math.sign((actual.epoch ?? 0) - written.epoch)) ||
    compareParts(actual.upstream, written.upstream) ||
    (written.release === undefined ? 0 : compareParts(actual.release ?? '', written.release))
  );
}

/** Only `*` and `?` are special: `+`, `^` and brackets are ordinary in versions and names. */
export const matchesGlob = (text: string, glob: string): boolean => wildcard(glob).test(text);
