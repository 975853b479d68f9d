// Secrets are replaced on a host. The old ones, which no run knows, all contain "Old".
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withoutOldSecrets } from '../../src/engine/events/old-values.js';
import { Masker } from '../../src/secrets/masker.js';
import { readRun } from '../engine/scene.js';
import { makeLocalHost, makeProject } from '../support/index.js';

const M = '********';
/** For each step: the file before, the function with its arguments, and the lines of its diff. */
const CASES = {
  managed: [
    'user=app\npassword=Old1\nport=80\nhost=Old2\ndropped=Old3\nend\n',
    'file.managed: { contents: "user=app\\npassword={{vars.token}}\\nport=81\\nhost=db\\nend" }',
    [
      ' user=app',
      `-password=${M}`,
      '-port=80',
      `-host=${M}`,
      `-${M}`,
      `+password=${M}`,
      '+port=81',
      '+host=db',
      ' end',
    ],
  ],
  moved: [
    'pin: 1234\na\nb\n',
    'file.managed: { contents: "a\\nb\\npin: {{vars.token}}" }',
    [`-pin: ${M}`, ' a', ' b', `+pin: ${M}`],
  ],
  lines: [
    'key: |\n  Old line\n  x=\n',
    'file.managed: { source: lines.hbs }',
    [' key: |', `-${M}`, `-${M}`, `+${M}`, `+${M}`],
  ],
  append: ['password=Old4\n', 'file.append: { text: "password={{vars.token}}" }', [`+password=${M}`]],
  keyvalue: [
    'other=Old5\npassword=Old6\nport=80\n',
    'file.keyvalue: { key_values: { password: "{{vars.token}}", port: 81 } }',
    [`-password=${M}`, '-port=80', `+password=${M}`, '+port=81'],
  ],
  ini: [
    '[db]\npassword = Old7\nother = Old8\n',
    'ini.options_present: { sections: { db: { password: "{{vars.token}}" } } }',
    [`-password = ${M}`, `+password = ${M}`],
  ],
  replace: ['Old9 viewer\nNewSecret\n', 'file.replace: { pattern: viewer, repl: admin }', [`-${M}`, `+${M}`]],
  serialize: [
    'other: Old10\npassword: Old11\n',
    'file.serialize: { merge_if_exists: true, dataset: { password: "{{vars.token}}" } }',
    [`-password: ${M}`, `+password: ${M}`],
  ],
};

test('a diff shows what is public, and no output or record has an old or a new secret', async () => {
  const host = makeLocalHost();
  const steps = Object.entries(CASES).map(([id, [before, call]]) => {
    host.sh(`printf '%s' '${before}' >${id}`);
    return `${id}: { ${call.replace('{', `{ name: ${host.dir}/${id},`)} }\n`;
  });
  host.sh('git init -q repo && git -C repo config http.extraHeader Old12');
  const project = makeProject({
    'inventory/secrets.yaml': 'defaults: { vars: { token: !file token, key: !file key } }',
    token: 'NewSecret',
    key: 'NewSecond line\nZq7',
    'states/top.yaml': "'*': [main]",
    'states/lines.hbs': 'key: |\n  NewSecond line\n  Zq7\n',
    'states/main.yaml': `${steps.join('')}http.extraHeader: { git.config_set: { repo: ${host.dir}/repo, value: "{{vars.token}}" } }`,
  });
  project.writeInventory({ web1: host });

  expect((await project.tssh(['plan', 'web1', '--show-secrets'])).stdout).toContain('-password=Old1');
  const plan = await project.tssh(['plan', 'web1']);
  const apply = await project.tssh(['apply', 'web1', '--diff', '--json']);
  const run = readRun(apply);
  for (const [id, [, , lines]] of Object.entries(CASES))
    expect(run.steps[id].changes.diff.trimEnd().split('\n').slice(3), id).toEqual(lines);
  expect(run.steps['http.extraHeader'].changes).toEqual({ 'http.extraHeader': { old: [M], new: [M] } });
  for (const { stdout, stderr } of [plan, apply])
    expect(stdout + stderr).toContain('A secret is among the arguments of git.');

  const records = readdirSync(project.path('.tssh'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
  expect(records.join('')).toContain('Not recorded: the run showed secrets');
  expect([plan.stdout, apply.stdout, ...records].join('')).not.toMatch(/Old[\d ]|NewSec/);
});

test("an old value is hidden in a plugin's changes, comment and operations", () => {
  const secrets = new Masker();
  secrets.learn('NewSecret');
  const step = {
    comment: 'would replace OldSecret',
    operations: ['run: rotate OldSecret'],
    changes: {
      users: [{ login: { old: { password: 'OldSecret' }, new: { password: 'NewSecret' } } }],
      first: { old: null, new: 'NewSecret' },
      port: { old: 80, new: 81 },
      file: { diff: '-Older\n+NewSecret' },
    },
  };
  expect(withoutOldSecrets(secrets, step)).toEqual({
    comment: `would replace ${M}`,
    operations: [`run: rotate ${M}`],
    changes: {
      ...step.changes,
      users: [{ login: { old: M, new: { password: 'NewSecret' } } }],
      file: { diff: 'Not shown: the file holds a secret' },
    },
  });
});
