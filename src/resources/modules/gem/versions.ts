// RubyGems' order of versions, and its requirements.

const CONDITION = /^\s*(=|!=|>=|<=|>|<|~>)?\s*(\d+(?:\.[\dA-Za-z]+)*)\s*$/;

export const isRequirement = (text: string): boolean => text.split(',').every((part) => CONDITION.test(part));

type Segment = number | string;

/** The numbers before the first letter, and the rest, which makes a version a pre-release. */
function partsOf(version: string): [release: number[], rest: Segment[]] {
  const segments = (version.match(/\d+|[a-z]+/gi) ?? []).map((text) =>
    /\d/.test(text) ? Number(text) : text,
  );
  const end = [...segments, ''].findIndex((segment) => typeof segment === 'string');
  return [segments.slice(0, end) as number[], segments.slice(end)];
}

/** A missing segment counts as 0, and letters come before any number. */
function compareSegments(one: readonly Segment[], other: readonly Segment[]): number {
  for (let index = 0; index < Math.max(one.length, other.length); index++) {
    const [left, right] = [one[index] ?? 0, other[index] ?? 0];
    if (left !== right)
      return (typeof left === typeof right ? left < right : typeof left === 'string') ? -1 : 1;
  }
  return 0;
}

function meetsCondition(version: string, condition: string): boolean {
  const [, operator = '=', bound = ''] = CONDITION.exec(condition) ?? [];
  const [[release, rest], [boundRelease, boundRest]] = [partsOf(version), partsOf(bound)];
  const order = compareSegments(release, boundRelease) || compareSegments(rest, boundRest);
  if (operator === '!=') return order !== 0;
  if (operator !== '~>') return operator.includes('<=>'.charAt(order + 1));
  const fixed = Math.max(1, boundRelease.length - 1);
  return order >= 0 && compareSegments(release.slice(0, fixed), boundRelease.slice(0, fixed)) === 0;
}

/** Whether a version meets a requirement such as `1.2.3` or `~> 1.2, != 1.2.5`. */
export const meets = (version: string, requirement: string): boolean =>
  requirement.split(',').every((condition) => meetsCondition(version, condition));
