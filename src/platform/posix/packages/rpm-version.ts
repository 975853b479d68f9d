import { versionOrder } from '../../api/versions.js';

export const rpmOrder = versionOrder(compareParts, (left, right) =>
  left === undefined || right === undefined
    ? Number(left !== undefined) - Number(right !== undefined)
    : compareParts(left, right),
);

/** rpm's order: runs of letters and of digits, whatever separates them. */
function compareParts(left: string, right: string): number {
  const [leftRuns, rightRuns] = [runsOf(left), runsOf(right)];
  for (let index = 0; index < Math.max(leftRuns.length, rightRuns.length); index++) {
    const [leftRun = '', rightRun = ''] = [leftRuns[index], rightRuns[index]];
    const order = Math.sign(rankOf(leftRun) - rankOf(rightRun)) || compareRuns(leftRun, rightRun);
    if (order !== 0) return order;
  }
  return 0;
}

const runsOf = (part: string): string[] => part.match(/[~^]|\d+|[a-z]+/gi) ?? [];

/** A tilde comes before the end of the text, and a caret just after it. */
function rankOf(run: string): number {
  const special = ['~', '', '^'].indexOf(run);
  if (special >= 0) return special;
  return /\d/.test(run) ? 4 : 3;
}

/** Compares two runs that are both digits or both letters. */
export function compareRuns(left: string, right: string): number {
  if (/\d/.test(left)) return Math.sign(Number(BigInt(left) - BigInt(right)));
  return Number(left > right) - Number(left < right);
}
