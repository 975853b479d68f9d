import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CORE, withDefinitions } from '../../../src/platform/posix/library.js';

const definedIn = (script: string) => script.match(/^tssh_\w+(?=\(\))/gm) ?? [];

test('a script comes with the functions that it needs, and no others', () => {
  const script = withDefinitions({}, 'tssh_is / directory && echo found');
  expect(definedIn(script)).toEqual(['tssh_is', 'tssh_has_hash', 'tssh_exec_sha256']);
  expect(String(execFileSync('sh', { input: CORE + script }))).toBe('found\n');
});

test('each shell gets a function once', () => {
  const shell = {};
  withDefinitions(shell, 'tssh_is');
  expect(definedIn(withDefinitions(shell, 'tssh_expect; tssh_is'))).toEqual(['tssh_expect']);
  expect(definedIn(withDefinitions({}, 'tssh_expect'))).toContain('tssh_is');
});
