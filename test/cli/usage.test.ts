import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fleetResult, thrownResult } from '../../src/cli/result.js';
import { parseArguments } from '../../src/cli/parse.js';
import { COMMANDS } from '../../src/cli/program.js';
import { checkout, makeProject } from '../support/index.js';

const empty = makeProject();
const parse = (line: string) => parseArguments(line.split(' '), '1.0.0');

test.each([
  ['aply web1', /unknown command 'aply'\n\(Did you mean apply\?\)/],
  ['help aply', /unknown command 'aply'/],
  ['--json', /a command is needed[^]*Usage: tssh/],
  ['apply web1 --dryrun', /Did you mean --dry-run\?[^]*tssh apply --help/],
  ['apply web1 --jsn', /Did you mean --json\?/],
  ['apply', /missing required argument 'target'\nFor example: tssh apply 'web\*'/],
  ['validate web1', /too many arguments/],
  ['apply web1 --state a,,b', /Expected state names/],
  ['apply web1 --state ', /Expected state names/],
  ['apply web1 --inventory ', /must not be empty/],
  ...['0', '-1', '1.5', '1e3', 'many', ''].map((n) => [
    `ping web1 --parallel ${n}`,
    /whole number, 1 or more/,
  ]),
] as [string, RegExp][])('tssh %s is bad usage', (line, message) => {
  expect(() => parse(line)).toThrow(message);
});

test('shared flags go before or after the command, and repeat', () => {
  expect(
    parse('-C site --var a=1 --states x apply web1 --var b=2,3 db1 --states y --state a,b --state c'),
  ).toMatchObject({
    request: {
      targets: ['web1', 'db1'],
      flags: { C: 'site', var: ['a=1', 'b=2,3'], states: ['x', 'y'], state: ['a', 'b', 'c'] },
    },
  });
});

test.each(COMMANDS)('the help of $name has examples, and they parse', ({ name, examples }) => {
  expect(parse(`${name} --help`)).toMatchObject({
    text: expect.stringContaining(`Examples:\n  tssh ${name}`),
  });
  for (const [example] of examples) {
    expect(parse(example.replace('tssh ', '').replaceAll("'", ''))).toMatchObject({ definition: { name } });
  }
});

test.each([
  [['ok', 'changed'], false, 0],
  [['ok'], true, 0],
  [['ok', 'changed'], true, 4],
  [['changed', 'unreachable'], true, 3],
  [['ok', 'locked'], false, 3],
  [['unreachable', 'failed', 'changed'], true, 1],
] as const)('hosts %j (detailed: %s) exit %i, unless the run was refused', (statuses, detailed, code) => {
  const hosts = Object.fromEntries(statuses.map((status) => [status, { status }]));
  expect(fleetResult({ version: 1, error: null, hosts }, detailed).exitCode).toBe(code);
  expect(fleetResult({ version: 1, error: { code: 'states', message: '' }, hosts }, detailed).exitCode).toBe(
    2,
  );
});

test('an unexpected exception is reported without its stack', () => {
  const { document, exitCode } = thrownResult(new TypeError('boom'));
  expect(exitCode).toBe(1);
  expect(document.error).toEqual({
    code: 'internal',
    message: 'Unexpected failure: boom\nSet TSSH_DEBUG=1 to see where it arose.',
  });
});

test('--version and --help print to stdout and exit 0', async () => {
  const { version } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
  expect(await empty.tssh(['--version'])).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
  expect(await empty.tssh(['--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Exit codes:'),
  });
  expect((await empty.tssh(['--version', '--json'])).json.text).toBe(version);
});

test.each([
  [['help'], 'Usage: tssh [options]'],
  [['help', 'apply'], 'Usage: tssh apply'],
  [['help', 'apply', '--json'], '"Usage: tssh apply'],
])('%j prints help to stdout and exits 0', async (args, usage) => {
  expect(await empty.tssh(args)).toEqual({ code: 0, stdout: expect.stringContaining(usage), stderr: '' });
});

test('bad usage exits 2 on stderr, with what was typed made harmless', async () => {
  expect(await empty.tssh(['x\x1b[2J\nerror: forged'])).toEqual({
    code: 2,
    stdout: '',
    stderr: "error: unknown command 'x\\x1b[2J\n  error: forged'\n  See: tssh --help\n",
  });
});

test.each([
  ['--json aply', 'usage'],
  ['apply web1 --parallel 0 --json', 'usage'],
  ['demo --inventory mine.yaml --json', 'usage'],
  ['apply web1 --json', 'project'],
])('tssh %s answers in JSON', async (line, code) => {
  const result = await empty.tssh(line.split(' '));
  expect(result.code).toBe(2);
  expect(result.json).toMatchObject({ version: 1, error: { code, message: expect.any(String) }, hosts: {} });
});
