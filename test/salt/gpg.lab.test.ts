import { execFileSync } from 'node:child_process';
import { afterAll, describe, expect, test } from 'vitest';
import { openProject, validate } from '../../src/index.js';
import { makeFolder } from '../support/folder.js';
import { compiled, onLocalHosts, shown } from './local-tree.js';

describe('the gpg renderer', () => {
  const keys = makeFolder();
  const gpg = (args, input?) =>
    execFileSync('gpg', ['--homedir', keys, '--batch', '--quiet', ...args], {
      input,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  gpg(['--passphrase', '', '--quick-generate-key', 'salt', 'future-default']);
  afterAll(() => execFileSync('gpgconf', ['--homedir', keys, '--kill', 'gpg-agent']));
  const encrypted = (text) => `|\n${gpg(['--armor', '--encrypt', '-r', 'salt'], text).replace(/^/gm, '  ')}`;
  const folder = onLocalHosts({
    master: `gpg_keydir: ${keys}\nfile_roots: { base: [states] }\npillar_roots: { base: [pillar] }`,
    'pillar/p.sls': `#!yaml|gpg
password: ${encrypted('correct-horse\n')}
unused: "-----BEGIN PGP MESSAGE----- damaged -----END PGP MESSAGE-----"`,
    'states/main.sls': shown('<{{ pillar.password }}> {{ pillar.password | upper }}'),
  });
  const options = { saltConfig: 'master' };

  test('decrypts the values that are used, and masks them', async () => {
    expect(await compiled(folder, { ...options, showSecrets: true })).toEqual([
      '<correct-horse> CORRECT-HORSE',
    ]);
    expect((await compiled(folder, options))[0]).toMatch(/^<\W+> \W+$/);
  });

  test('runs no gpg for validate or with --facts, and never passes on a message that it cannot decrypt', async () => {
    expect(await compiled(folder, options, { factsFile: folder.path('facts.json') })).toContain(
      'gpg asks the host',
    );
    folder.write('states/main.sls', shown('{{ pillar.unused }}'));
    expect((await validate(await openProject({ dir: folder.dir, ...options }))).migration.ready).toEqual([
      'web1',
    ]);
    expect(await compiled(folder, options)).toMatch(
      /pillar\/p.sls:\d+: this gpg secret is not available: gpg ended/,
    );
  });
});
