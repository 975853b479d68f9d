import { editGenerators } from './edits.js';
import { fileGenerators } from './files.js';
import { type Generators, someText } from './part.js';
import { systemGenerators } from './system.js';

/** By function. generators.test.ts holds this to the registry. */
export const generators: Generators = { ...fileGenerators, ...editGenerators, ...systemGenerators };

const because = (reason: string, names: string) =>
  Object.fromEntries(names.split(' ').map((name) => [name, reason]));

/** The functions that change files and have no generator, with the reason. */
export const NOT_GENERATED = {
  'locale.present': 'Compiling a locale takes more CPU time than a whole seed may.',
  'pkg.installed': 'So does apt. fixed.lab.test.ts installs a package under faults.',
  'x509.private_key_managed': 'A key is random, so no two runs leave the same file to compare.',
  'x509.certificate_managed': 'Nor is a certificate the same twice.',
  'acme.cert': 'It needs an ACME server, and its certificate is never the same twice.',
  'git.cloned': 'It clones by calling git.latest.',
  ...because(
    "A lab host's kernel is the machine's.",
    'kmod.present kmod.absent mount.swap mount.swap_absent',
  ),
  'virtualenv.absent': 'It removes a tree as file.absent does.',
  ...because('These hosts have no systemd.', 'systemd.unit systemd.absent'),
  ...because(
    'They run under revert timers, which have tests of their own.',
    'firewall.rule firewall.absent firewall.enabled firewall.disabled',
  ),
};

/** Parts with enough old files that the host replaces them as a group. */
export const groups: Generators = {
  'file.recurse': ({ dir, folder, random }) => ({
    args: { name: `${dir}/tree`, source: folder },
    sources: {
      a: someText(random),
      b: 'b\n',
      c: 'c\n',
      'more/d': someText(random),
      'more/e': 'e\n',
      z: 'z\n',
    },
    before: [
      'mkdir -p tree/more; seq 2000 >tree/a; seq 9 | tee tree/c tree/more/d tree/more/e >tree/z; chmod 600 tree/c',
      random.pick([':', 'seq 900 >tree/b', 'ln tree/z twin']),
    ].join('; '),
    isGrouped: true,
  }),
};

/** Pairs of steps in which the second finds what the first has done, which is hardest for a dry run. */
export const pairs: Generators = {
  'file.append': ({ dir }) => ({
    first: ['file.managed', { name: `${dir}/file`, contents: 'made', replace: false }],
    args: { name: `${dir}/file`, text: 'added' },
    between: 'made\n',
  }),
  'file.copy': ({ dir }) => ({
    first: ['file.managed', { name: `${dir}/source`, contents: 'new' }],
    args: { name: `${dir}/copy`, source: `${dir}/source`, force: true },
    before: 'echo old >source; echo old >copy',
  }),
  'file.symlink': ({ dir }) => ({
    first: ['file.directory', { name: `${dir}/release` }],
    args: { name: `${dir}/current`, target: 'release', onlyif: `test -d ${dir}/release` },
  }),
  'file.directory': ({ dir }) => ({
    first: ['file.managed', { name: `${dir}/tree/kept`, contents: 'kept' }],
    args: { name: `${dir}/tree`, clean: true },
    before: 'make_tree tree',
    removes: 'tree/sub',
  }),
  'file.absent': ({ dir }) => ({
    first: ['cmd.run', { name: `touch ${dir}/scratch ${dir}/built`, creates: `${dir}/built` }],
    args: { name: `${dir}/scratch` },
    byCommand: ['scratch', 'built'],
  }),
};
