import { versionOrder } from '../../api/versions.js';

export const debianOrder = versionOrder(compareParts, (left = '', right = '') => compareParts(left, right));

/** dpkg's order for an upstream version or a revision: runs of text and of digits, compared in turn. */
function compareParts(left: string, right: string): number {
  const [leftRuns, rightRuns] = [runsOf(left), runsOf(right)];
  for (let index = 0; index < Math.max(leftRuns.length, rightRuns.length); index++) {
    const [, leftText = '', leftDigits = ''] = leftRuns[index] ?? [];
    const [, rightText = '', rightDigits = ''] = rightRuns[index] ?? [];
    const order =
      compareText(leftText, rightText) || Math.sign(Number(BigInt(leftDigits) - BigInt(rightDigits)));
    if (order !== 0) return order;
  }
  return 0;
}

const runsOf = (part: string): RegExpExecArray[] => [...part.matchAll(/(\D*)(\d*)/g)];

function compareText(left: string, right: string): number {
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const order = rankOf(left[index]) - rankOf(right[index]);
    if (order !== 0) return Math.sign(order);
  }
  return 0;
}

/** A tilde comes before the end of the text, and letters before all other characters. */
function rankOf(character: string | undefined): number {
  if (character === undefined) return 0;
  if (character === '~') return -1;
  return character.charCodeAt(0) + (/[a-z]/i.test(character) ? 0 : 256);
}
