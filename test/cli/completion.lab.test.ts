import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { completionsFor } from '../../src/cli/completion/candidates.js';
import { wordsOf } from '../../src/cli/completion/words.js';
import { makeFolder, makeProject } from '../support/index.js';
import { openTerminal, tsshCommand } from './terminal.js';

const project = makeProject({
  'inventory/hosts.yaml': 'hosts:\n  web1: { groups: [prod], password: !command touch ran }\n  database:\n',
  'states/top.yaml': '',
  'states/base.yaml': '',
  'states/nginx/init.yaml': '',
  'states/nginx/tls.sls': '',
  'states/nginx/site.conf.hbs': '',
  'states/$(touch ran).yaml': '',
  'plugins/a.js': "import { writeFileSync } from 'node:fs'; writeFileSync('ran', '');",
});
const bin = makeFolder({ tssh: `#!/bin/sh\nexec ${tsshCommand([])} "$@"\n` });
chmodSync(join(bin, 'tssh'), 0o755);
const env = { ...project.env, PATH: `${bin}:${project.env.PATH}` };

const TABS = [
  ['tssh vali', 'tssh validate'],
  ['tssh apply da', 'tssh apply database'],
  ['tssh plan web1,da', 'tssh plan web1,database'],
  ['tssh ping @p', 'tssh ping @prod'],
  ["tssh facts 'we", "tssh facts 'web1'"],
  ['tssh apply web1 --conf', 'tssh apply web1 --confirm'],
  ['tssh apply web1 --state nginx.t', 'tssh apply web1 --state nginx.tls'],
  ['tssh apply web1 --state=nginx,b', 'tssh apply web1 --state=nginx,base'],
  ['tssh hosts --inventory inv', 'tssh hosts --inventory inventory/'],
];

test.each([
  ['bash', ['--norc'], 'eval "$(tssh completion bash)"'],
  ['zsh', ['-f'], 'autoload compinit; compinit -u -D; eval "$(tssh completion zsh)"'],
  ['fish', ['--no-config'], 'set fish_autosuggestion_enabled 0; tssh completion fish | source'],
])('Tab completes in %s, and runs none of the folder’s code', async (shell, flags, setUp) => {
  const { press, shows } = await openTerminal({ dir: project.dir, env }, [shell, ...flags]);
  await press(`${setUp}; clear; echo is' 'ready`, 'Enter');
  await shows(/is ready/);
  for (const [typed, completed] of TABS) {
    await press('C-u', typed, 'Tab');
    await shows(new RegExp(`${completed}\\s*$`));
  }
  expect(existsSync(project.path('ran'))).toBe(false);
});

test.each([
  ['apply ', ['web1', 'database', '@prod']],
  ["apply 'web*,!w", ['web*,!web1']],
  ['apply --parallel 3 --state ', ['base', 'nginx', 'nginx.tls']],
  ['apply --parallel ', []],
  ['validate ', []],
  ['run web1 -- ', []],
  ['help ini', ['init']],
  ['completion ', ['bash', 'zsh', 'fish']],
  ['doc file.syml', ['file.symlink']],
  ['-C /no/such/folder apply ', []],
])('tssh %j offers %j', async (line, values) => {
  expect(await completionsFor(['-C', project.dir, ...wordsOf(line)])).toMatchObject(
    values.map((value) => ({ value })),
  );
});
