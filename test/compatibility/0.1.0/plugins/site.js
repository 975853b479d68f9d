// Uses the rest of what the manual of 0.1.0 offers a plugin: each hook, host method and kind of operation.
import { ArgumentError, change, contentOf, defineState, failed, right, succeeded, z } from 'tssh';

export const helpers = { shout: (text) => text.toUpperCase() };

export const states = [
  defineState({
    name: 'site.present',
    summary: 'A folder holds a page and a link to it.',
    platforms: ['posix'],
    schema: z.strictObject({ name: z.string(), text: z.string() }),
    prepare(args) {
      if (args.text === 'bad') throw new ArgumentError('text', 'must not be bad');
      return { ...args, text: `${args.text}\n` };
    },
    async check({ name, text }, host) {
      const at = (file) => host.paths.join(name, file);
      const [page, isLinked, { entry }, user, group] = await Promise.all([
        host.read(at('page')),
        host.exists(at('link')),
        host.locate(at('link'), { follow: true }),
        host.user(host.facts.username),
        host.group(host.facts.groupname),
      ]);
      if (isLinked && String.fromCharCode(...page) === text)
        return right(
          `${entry.type} ${entry.mode.toString(8)} ${entry.uid === user.uid} ${entry.gid === group.gid}`,
        );
      return change({
        todo: 'make the site',
        done: 'made the site',
        changes: { page: { old: null, new: text } },
        operations: [
          { kind: 'make-directory', path: name, mode: 0o755 },
          { kind: 'write', path: at('draft'), content: contentOf(text), mode: 0o600 },
          { kind: 'rename', path: at('draft'), to: at('page') },
          { kind: 'set-attributes', path: at('page'), mode: 0o640 },
          { kind: 'symlink', path: at('link'), target: 'page' },
          { kind: 'remove', path: `${name}.old` },
        ],
      });
    },
    react: ({ name }) =>
      change({
        todo: 'reload',
        done: 'reloaded',
        changes: {},
        operations: [
          {
            kind: 'run',
            command: 'cat page -; exit $CODE',
            cwd: name,
            env: { CODE: '3' },
            stdin: 'in',
            succeedsWith: [3],
          },
        ],
        after: (host, [{ status, output }]) =>
          status === 'done' ? succeeded('reloaded', { printed: output.stdout }) : failed(status, {}),
      }),
  }),
];
