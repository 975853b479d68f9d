// The functions that make, move and remove whole files and trees.
import { type Generators, SECRET, SECRETS, someText } from './part.js';

const attributes = (random) => random.pick([{}, { mode: '640' }, { user: 'plain', mode: '600' }]);

export const fileGenerators: Generators = {
  'file.managed': ({ dir, folder, random }) => {
    const args = { name: `${dir}/file`, ...attributes(random) };
    const contents = someText(random);
    return random.pick([
      { args: { ...args, contents, name: `${dir}/new/deep/file`, makedirs: true } },
      { args: { ...args, contents }, before: 'seq 2000 >file' },
      { args: { ...args, contents, backup: '.bak', check_cmd: 'test -s' }, before: 'seq 2000 >file' },
      { args: { ...args, contents }, before: 'seq 900 >file; ln file twin' },
      { args: { ...args, contents }, before: 'seq 900 >real; ln -s real file' },
      { args: { name: args.name, contents, replace: false }, contested: { path: 'file', by: 'creating' } },
      { args: { ...args, contents: `key=${SECRET}` }, before: `echo 'key=${SECRETS.old}' >file` },
      {
        args: { ...args, source: `${folder}/url`, template: 'jinja', context: { key: SECRET } },
        sources: { url: 'url=db://app:{{ key | urlencode }}@db\n' },
        before: 'echo url=none >file',
      },
    ]);
  },

  'file.serialize': ({ dir, random }) => ({
    args: {
      name: `${dir}/data.json`,
      serializer: 'json',
      dataset: { key: SECRET },
      merge_if_exists: random.chance(0.5),
    },
    before: `echo '{"port": 1}' >data.json`,
  }),

  'file.absent': ({ dir, random }) =>
    random.pick([
      { args: { name: `${dir}/old` }, before: 'make_tree old', removes: 'old/sub' },
      { args: { name: `${dir}/old` }, before: 'seq 2000 >old; chown plain old' },
      { args: { name: `${dir}/old` }, before: 'make_tree kept; ln -s kept old' },
    ]),

  'file.directory': ({ dir, random }) => {
    const name = `${dir}/tree`;
    return random.pick([
      { args: { name: `${name}/a/b`, makedirs: true, mode: '750', user: 'plain' } },
      { args: { name, clean: true }, before: 'make_tree tree', removes: 'tree/sub' },
      { args: { name, clean: true }, before: 'make_tree tree/deep', removes: 'tree/deep/sub' },
      {
        args: { name, user: 'plain', file_mode: '600', recurse: ['user', 'mode'] },
        before: 'make_tree tree',
      },
      { args: { name, force: true }, before: 'seq 900 >tree' },
    ]);
  },

  'file.symlink': ({ dir, random }) => {
    const args = { name: `${dir}/link`, target: 'new' };
    return random.pick([
      { args },
      { args, before: 'ln -s old link' },
      { args: { ...args, force: true }, before: 'make_tree link', removes: 'link/sub' },
      { args: { ...args, backupname: `${dir}/saved` }, before: 'seq 900 >link' },
    ]);
  },

  'file.copy': ({ dir, random }) => {
    const args = { name: `${dir}/copy`, source: `${dir}/source` };
    return random.pick([
      { args, before: 'seq 3000 >source', contested: { path: 'copy', by: 'creating' } },
      { args: { ...args, force: true }, before: 'seq 3000 >source; seq 9 >copy' },
      { args: { ...args, preserve: true }, before: 'make_tree source', makes: 'copy' },
    ]);
  },

  'file.rename': ({ dir, far, random }) => {
    const source = `${random.pick([dir, far])}/source`;
    const args = { name: `${dir}/moved`, source };
    const [file, tree] = [`seq 3000 >${source}`, `make_tree ${source}`];
    return random.pick([
      { args, before: file, contested: { path: 'moved', by: 'creating' } },
      { args: { ...args, force: true }, before: `${file}; seq 9 >moved` },
      { args, before: tree, removes: `${source}/sub`, makes: 'moved' },
      { args: { ...args, force: true }, before: `${tree}; seq 9 >moved` },
    ]);
  },

  'file.recurse': ({ dir, folder, random }) => {
    const args = { name: `${dir}/tree`, source: folder };
    const sources = { one: someText(random), a: 'a\n', b: 'b\n', c: 'c\n', 'more/d': 'd\n' };
    return random.pick([
      { args, sources, makes: 'tree' },
      { args: { ...args, clean: true }, sources, before: 'make_tree tree', removes: 'tree/sub' },
    ]);
  },

  'archive.extracted': ({ dir, random }) => {
    const args = { name: `${dir}/tree`, source: `${dir}/app.tar.gz` };
    const before = 'make_tree app; tar -czf app.tar.gz --mtime=@0 --sort=name app';
    return random.pick([
      { args, before, makes: 'tree/app' },
      { args: { ...args, if_missing: `${dir}/tree/app` }, before, makes: 'tree/app' },
      {
        args: { ...args, clean: true },
        before: `${before}; make_tree tree/app/old`,
        removes: 'tree/app/old/sub',
      },
    ]);
  },

  'file.touch': ({ dir }) => ({
    args: { name: `${dir}/a/ready`, makedirs: true, creates: `${dir}/a/ready` },
  }),
};
