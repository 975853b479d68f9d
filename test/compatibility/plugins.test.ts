// Plugins written for 0.1.0 still work. git.js and text.js are the examples of that release's manual.
import { cpSync, existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeProject } from '../support/index.js';
import { localHosts } from './cli.js';

const project = makeProject({
  'web1/site.old': '',
  'states/top.yaml': 'web1: [site]\n',
  'states/site.yaml': `
user.name:
  gitconfig.set: { file: '{{vars.dir}}/gitconfig', value: '{{slug vars.who}}' }
site:
  site.present: { name: '{{vars.dir}}/site', text: '{{shout "hello"}}', watch: [user.name] }
`,
  'states/bad.yaml': "site:\n  site.present: { name: '{{vars.dir}}/site', text: bad }\n",
});
project.write('inventory/hosts.yaml', localHosts(project.dir, ['web1']));
cpSync(new URL('0.1.0/plugins', import.meta.url), project.path('plugins'), { recursive: true });

async function steps(command: string, who: string) {
  const { json } = await project.tssh([command, 'web1', '--var', `who=${who}`, '--json']);
  expect(json.error).toBeNull();
  return json.hosts.web1.steps;
}

test('state functions and helpers plan, converge and react', async () => {
  expect(await steps('plan', 'Deploy Robot')).toMatchObject([{ status: 'changed' }, { status: 'changed' }]);
  expect(existsSync(project.path('web1/gitconfig'))).toBe(false);

  expect(await steps('apply', 'Deploy Robot')).toMatchObject([
    { status: 'changed', changes: { 'user.name': { old: null, new: 'deploy-robot' } } },
    { status: 'changed' },
  ]);
  expect(project.read('web1/gitconfig')).toContain('name = deploy-robot');
  expect(project.read('web1/site/link')).toBe('HELLO\n');
  expect(existsSync(project.path('web1/site.old'))).toBe(false);

  expect(await steps('apply', 'Deploy Robot')).toMatchObject([
    { status: 'ok', comment: 'it is deploy-robot' },
    { status: 'ok', comment: 'file 640 true true' },
  ]);
  expect(await steps('apply', 'Other')).toMatchObject([
    { status: 'changed' },
    { status: 'changed', changes: { printed: 'HELLO\nin' } },
  ]);
});

test('prepare refuses an argument', async () => {
  const { code, stderr } = await project.tssh(['apply', 'web1', '--state', 'bad']);
  expect(stderr).toContain('must not be bad');
  expect(code).toBe(2);
});
