import { expect, test } from 'vitest';
import { builtinStates as registry } from '../../../src/resources/index.js';
import { project } from '../../compile/project.js';

test.each([
  ['pkg.installed', { name: '--purge' }, 'is not the name of a package'],
  ['pkg.installed', { name: 'vim-' }, 'is not the name of a package'],
  ['pkg.installed', { name: 'a; reboot' }, 'is not the name of a package'],
  ['pkg.installed', { name: 'a\nb' }, 'is not the name of a package'],
  ['pkg.installed', { name: 'tool.rpm' }, 'Give a file as "sources"'],
  ['pkg.installed', { version: '1 -o x' }, 'must be a version'],
  ['pkg.installed', { version: '>=1*' }, 'must be a version'],
  ['pkg.installed', { name: 'a=1', version: '2' }, 'a version twice'],
  ['pkg.installed', { pkgs: ['a'], version: '2' }, 'beside its package'],
  ['pkg.installed', { pkgs: ['a'], sources: [{ a: '/a.deb' }] }, 'Leave out "pkgs"'],
  ['pkg.installed', { sources: [{ '../a': '/a.deb' }] }, 'is not the name of a package'],
  ['pkg.installed', { fromrepo: '-x' }, 'must be the name of a repository'],
  ['pkg.latest', { name: 'a=1' }, 'takes no version'],
  ['pkg.removed', { name: 'lib*' }, 'is not the name of a package'],
  ['pkgrepo.managed', { name: 'deb http://a s main\ndeb http://b s main' }, 'must be one line'],
  ['pkgrepo.managed', { name: '../x' }, 'nor the id of a repository'],
  ['pkgrepo.managed', { humanname: 'A\ngpgcheck=0' }, 'must be one line'],
  ['pkgrepo.managed', { key_text: 'hello' }, 'not an OpenPGP public key'],
  ['pkgrepo.managed', { enabled: true, disabled: true }, 'contradict'],
  ['pip.installed', { name: '--pre' }, 'is not a requirement'],
  ['debconf.set', { data: { 'a/b': { type: 'string', value: 'x\nb a/c string y' } } }, 'must be one line'],
])('%s refuses %j', async (name, args, message) => {
  const tree = await project({ 'main.yaml': JSON.stringify({ step: { [name]: args } }) }, { registry });
  await expect(tree.plan()).rejects.toThrow(message);
});
