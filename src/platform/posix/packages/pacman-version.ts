import { versionOrder } from '../../api/versions.js';
import { compareRuns } from './rpm-version.js';

export const pacmanOrder = versionOrder(compareParts, (left, right) =>
  left === undefined || right === undefined ? 0 : compareParts(left, right),
);

const NEXT_RUN = /^([^a-z\d]*)(\d+|[a-z]+|$)(.*)$/is;
const isNumber = (run: string): boolean => /\d/.test(run);

/** pacman's order: like rpm's, but the length of a separator counts, and `1.0rc` is older than `1.0`. */
function compareParts(leftText: string, rightText: string): number {
  let [left, right] = [leftText, rightText];
  while (left !== '' && right !== '') {
    const [, leftGap = '', leftRun = '', leftRest = ''] = NEXT_RUN.exec(left) ?? [];
    const [, rightGap = '', rightRun = '', rightRest = ''] = NEXT_RUN.exec(right) ?? [];
    if (leftRun === '' || rightRun === '') return compareEnds(leftRun, rightRun);
    const order =
      Math.sign(leftGap.length - rightGap.length) ||
      Number(isNumber(leftRun)) - Number(isNumber(rightRun)) ||
      compareRuns(leftRun, rightRun);
    if (order !== 0) return order;
    [left, right] = [leftRest, rightRest];
  }
  return compareEnds(left, right);
}

/** Compares what is left of two versions once one of them has ended. */
const compareEnds = (left: string, right: string): number => weightOf(left) - weightOf(right);

function weightOf(rest: string): number {
  if (rest === '') return 0;
  return /^[a-z]/i.test(rest) ? -1 : 1;
}
