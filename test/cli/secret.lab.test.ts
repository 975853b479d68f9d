import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFolder, makeProject } from '../support/index.js';

const VALUE = 'two\nlinés\n';

test('tssh and the age program read what the other wrote, for a whole team', async () => {
  const project = makeProject({ 'inventory/hosts.yaml': 'hosts: { web: }' });
  const mine = (await project.tssh(['secret', 'keygen'])).stdout.trim();
  const myKey = join(project.home, '.config/tssh/age.key');
  const theirKey = join(makeFolder(), 'key');
  execFileSync('age-keygen', ['-o', theirKey], { stdio: 'ignore' });
  const publicHalf = (key) => execFileSync('age-keygen', ['-y', key], { encoding: 'utf8' }).trim();
  expect([publicHalf(myKey), statSync(myKey).mode & 0o777]).toEqual([mine, 0o600]);
  expect(await project.tssh(['secret', 'keygen'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(mine),
  });

  project.write('age-recipients.txt', `# the team\n${mine}\n${publicHalf(theirKey)}\n`);
  const { stdout: armored, stderr } = await project.tssh(['secret', 'encrypt'], { input: VALUE });
  expect(stderr).toBe('');
  for (const key of [myKey, theirKey])
    expect(execFileSync('age', ['-d', '-i', key], { input: armored, encoding: 'utf8' })).toBe(VALUE);

  for (const flags of [['-a'], []]) {
    const input = execFileSync('age', [...flags, '-r', mine], { input: VALUE });
    expect(await project.tssh(['secret', 'decrypt'], { input })).toEqual({
      code: 0,
      stdout: VALUE,
      stderr: '',
    });
  }

  const entry = await project.tssh(['secret', 'encrypt', '--name', 'pw', '-r', publicHalf(theirKey)], {
    input: VALUE,
  });
  project.write('inventory/secret.yaml', `defaults:\n  vars:\n${entry.stdout.replace(/^/gm, '    ')}`);
  const show = (env) => project.tssh(['hosts', '--json', '--show-secrets'], { env });
  expect((await show({ TSSH_AGE_KEY_FILE: theirKey })).json.hosts.web.vars).toEqual({ pw: 'two\nlinés' });
  expect(await show({})).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/secret.yaml:\d: .*not encrypted for the key in/),
  });
});

test.each([
  [['encrypt', '-r', 'age1nope'], 'x', 'is not a recipient'],
  [['encrypt'], 'x', 'There is no recipient'],
  [['decrypt'], 'x', 'cannot be read'],
  [['encript'], '', 'Did you mean "encrypt"?'],
])('secret %j is refused', async (args, input, words) => {
  expect(await makeProject().tssh(['secret', ...args], { input })).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(words),
  });
});
