import { expect, test } from 'vitest';
import { apkOrder } from '../../../../src/platform/posix/packages/apk-version.js';
import { satisfies } from '../../../../src/resources/modules/pkg/version.js';

const OLDEST_FIRST =
  `1 1.0_alpha 1.0_beta2 1.0_beta10 1.0_pre1 1.0_rc1-r3 1.0 1.0-r0 1.0-r2 1.0-r10 1.0~abc 1.0_git20240101
  1.0_p1 1.0a 1.0b 1.0.1 1.02 1.1 1.9 1.10 2 10`.split(/\s+/);

test("versions are in apk's order", () => {
  for (const [i, left] of OLDEST_FIRST.entries())
    for (const [j, right] of OLDEST_FIRST.entries())
      expect(apkOrder.compare(left, right), `${left} ${right}`).toBe(Math.sign(i - j));
});

test.each([
  ['1.2.3-r4', '1.2.3', true],
  ['1.2.3-r4', '1.2.3-r5', false],
  ['1.2.3-r10', '>1.2.3-r9', true],
  ['1.2_rc1-r0', '>=1.2', false],
])('%s fits %s: %s', (version, constraint, fits) => {
  expect(satisfies(version, constraint, apkOrder)).toBe(fits);
});
