import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { debianOrder } from '../../../../src/platform/posix/packages/debian-version.js';
import { pacmanOrder } from '../../../../src/platform/posix/packages/pacman-version.js';
import { rpmOrder } from '../../../../src/platform/posix/packages/rpm-version.js';
import { startHost } from '../../../lab/index.js';

let host;
beforeAll(async () => {
  host = await startHost('managers');
});

const PIECES = [
  '0',
  '1',
  '2',
  '00',
  '01',
  '10',
  '99999999999999999999',
  '.',
  '.',
  '+',
  '~',
  'a',
  'b',
  'Z',
  'rc',
];

/** Pairs that begin alike, since those that differ at once test little. */
function pairsOf(more: string[], count: number) {
  const run = fc
    .array(fc.constantFrom(...PIECES, ...more), { maxLength: 3 })
    .map((pieces) => pieces.join(''));
  const ending = fc.tuple(fc.constantFrom('', '', '', '', '', '0:', '1:'), run, fc.option(run, { freq: 3 }));
  const pair = fc.tuple(run, ending, ending, fc.boolean()).map(([start, left, right, sameUpstream]) => {
    const endings = [left, sameUpstream ? [right[0], left[1], right[2]] : right];
    return endings.map(([epoch, rest, release]) => `${epoch}1${start}${rest}${release ? `-${release}` : ''}`);
  });
  return fc.sample(pair, { seed: 4, numRuns: count });
}

// Each script reads a pair a line, and prints -1, 0 or 1 for it.
const DPKG = `while read -r a b; do
  if dpkg --compare-versions "$a" lt "$b"; then echo -1; elif dpkg --compare-versions "$a" eq "$b"; then echo 0; else echo 1; fi
done`;
const RPM = String.raw`cat >/run/pairs; rpm --eval '%{lua: for line in io.lines("/run/pairs") do
  local a, b = line:match("(%S+) (%S+)"); print(rpm.vercmp(a, b) .. "\\n") end}'`;

test.each([
  ['dpkg', debianOrder, pairsOf([], 600), DPKG],
  ['rpm', rpmOrder, pairsOf(['^', '_'], 5000), RPM],
  ['vercmp', pacmanOrder, pairsOf(['_'], 1000), 'xargs -n 2 vercmp'],
])('versions are ordered as %s orders them', (_, order, pairs, script) => {
  const theirs = host
    .sh(script, { input: pairs.map((pair) => `${pair.join(' ')}\n`).join('') })
    .match(/-?\d/g);
  expect(new Set(theirs)).toEqual(new Set(['-1', '0', '1']));
  const told = (signs) => pairs.map((pair, index) => `${pair.join(' ')} ${signs[index]}`);
  expect(told(pairs.map(([left, right]) => order.compare(left, right)))).toEqual(told(theirs));
});
