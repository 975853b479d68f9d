// The functions that edit a file, and so must keep the rest of it.
import { type Generators, type Part, type Place, SECRET, SECRETS } from './part.js';

const BLOB = `AAAAC3NzaC1lZDI1NTE5AAAAI${'A'.repeat(43)}`;
const CONFIG = `[main]\nport=1\nkey=${SECRETS.old}\n#debug=1\n`;

/** An edit of the file at `path`, which holds `text`. */
export const editOf = (path: string, text: string, args: object): Part => ({
  args,
  before: `printf %s '${text}' >${path}`,
  contested: { path, by: 'appending' },
  ...(path.startsWith('/') && { system: [path] }),
});

/** Picks one of `choices` as the arguments. The file has the old secret only if the step puts the new one there. */
const configEdit =
  (...choices: object[]) =>
  ({ dir, random }: Place) => {
    const args = random.pick(choices);
    const text = JSON.stringify(args).includes(SECRET) ? CONFIG : CONFIG.replace(SECRETS.old, 'none');
    return editOf('config', text, {
      name: `${dir}/config`,
      ...args,
      ...random.pick([{}, { backup: '.bak' }]),
    });
  };

export const editGenerators: Generators = {
  'file.append': configEdit({ text: 'last=1' }),
  'file.prepend': configEdit({ text: 'first=1' }),
  'file.blockreplace': configEdit({ content: 'block=1', append_if_not_found: true }),
  'file.block_absent': ({ dir }) =>
    editOf('config', 'a=1\n# begin\nb=2\n# end\n', {
      name: `${dir}/config`,
      marker_start: '# begin',
      marker_end: '# end',
    }),
  'file.patch': ({ dir, folder }) => ({
    ...editOf('config', 'a=1\nb=2\nc=3\n', { name: `${dir}/config`, source: `${folder}/patch` }),
    sources: { patch: '--- config\n+++ config\n@@ -1,3 +1,3 @@\n a=1\n-b=2\n+b=4\n c=3\n' },
  }),
  'file.comment': configEdit({ regex: '^port' }),
  'file.uncomment': configEdit({ regex: '^debug' }),
  'file.keyvalue': configEdit({ key: 'port', value: '2' }, { key: 'key', value: SECRET }),
  'file.line': configEdit(
    { mode: 'ensure', content: 'next=1', after: 'port' },
    { mode: 'delete', match: 'port' },
  ),
  'file.replace': configEdit(
    { pattern: '^port=.*', repl: 'port=2' },
    { pattern: '^key=.*', repl: `key=${SECRET}` },
  ),
  'ini.options_present': configEdit(
    { sections: { main: { key: SECRET } } },
    { sections: { more: { a: '1' } } },
  ),
  'ini.options_absent': configEdit({ sections: { main: ['port'] } }),

  'ssh_auth.present': ({ dir }) =>
    editOf('keys', '# keys\n', { name: `ssh-ed25519 ${BLOB}`, user: 'root', config: `${dir}/keys` }),
  'ssh_auth.manage': ({ dir }) =>
    editOf('keys', '# keys\n', { user: 'root', ssh_keys: [`ssh-ed25519 ${BLOB}`], config: `${dir}/keys` }),
  'ssh_auth.absent': ({ dir }) =>
    editOf('keys', `ssh-ed25519 ${BLOB}\n`, {
      name: `ssh-ed25519 ${BLOB}`,
      user: 'root',
      config: `${dir}/keys`,
    }),
  'ssh_known_hosts.present': ({ dir }) =>
    editOf('known', '# hosts\n', {
      name: 'git',
      enc: 'ssh-ed25519',
      key: BLOB,
      hash_known_hosts: false,
      config: `${dir}/known`,
    }),
  'ssh_known_hosts.absent': ({ dir }) =>
    editOf('known', `git ssh-ed25519 ${BLOB}\n`, { name: 'git', config: `${dir}/known` }),
};
