import { expect, test } from 'vitest';
import { namesAt, withOnlyNames } from '../../src/resources/modules/host/table.js';
import { compiled, refusalOf } from './tree.js';

const SUBNET = '2001:db8::/64';
const only = (name: string) => `${JSON.stringify(name)}: { host.only: [hostnames: [web]] }\n`;

test('an .sls file may give a subnet for an address, with a warning at its line', async () => {
  const result = await compiled(
    `${only('192.0.2.1')}${only(SUBNET)}db: { host.present: [ip: [192.0.2.2, 192.0.2.0/24]] }`,
  );
  expect(result.ok).toBe(true);
  expect(result.warnings.map(({ at, message }) => [at.line, message.split(',')[0]])).toEqual([
    [2, `${SUBNET} is a subnet`],
    [3, '192.0.2.0/24 is a subnet'],
  ]);
  const lines = withOnlyNames(['2001:db8:: other'], SUBNET, ['web']);
  expect([lines, namesAt(lines, SUBNET)]).toEqual([['2001:db8:: other', `${SUBNET}\tweb`], ['web']]);
});

test.each([`${SUBNET}\n192.0.2.9`, `${SUBNET}\n`, `192.0.2.9 bank ${SUBNET}`, `${SUBNET}#`, 'web/24'])(
  '%j is still refused',
  async (text) => {
    const listed = `db: { host.present: [ip: ${JSON.stringify([SUBNET, text])}] }`;
    for (const states of [only(text), listed])
      expect(await refusalOf(states)).toContain('must be an IP address');
  },
);

test('a native file may not give a subnet', async () => {
  const files = { 'main.sls': 'include: [native]', 'native.yaml': only(SUBNET) };
  expect(await refusalOf(files)).toContain('must be an IP address');
});
