import { z } from 'zod';
import { plainText } from '../../api/arguments.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { cannot, change, right } from '../../api/verdict.js';
import { environmentArguments, metAmong, pipOn, requirementsOf, packagesOf } from './environment.js';
import { prepareFiles, readFiles, requirementsArgument } from './requirements-file.js';

export const pipRemoved = defineState({
  name: 'pip.removed',
  summary: 'Python packages are not installed. What they depend on stays.',
  example: 'nose:\n  pip.removed:\n    - bin_env: /srv/shop/venv\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: plainText.describe(
      'The package. With versions, as in `flask<3`, it goes only if it has one of them.',
    ),
    pkgs: z.array(plainText).optional().describe('Several instead.'),
    requirements: requirementsArgument,
    ...environmentArguments,
  }),
  async prepare(args, tree) {
    const files = await prepareFiles(args.requirements, tree);
    const argument = args.pkgs ? 'pkgs' : 'name';
    const named = requirementsOf(args.pkgs ?? (files.length > 0 ? [] : [args.name]), argument);
    const nameless = named.find(({ name }) => name === undefined);
    if (nameless)
      throw new ArgumentError(argument, `"${nameless.text}" does not say which package. Give its name.`);
    return { ...args, files, named };
  },
  owns: (args) => packagesOf(args, false),
  async check(args, host) {
    const [pip, listed] = await Promise.all([pipOn(host, args), readFiles(args.files, host)]);
    const nameless = listed.requirements.find(({ name }) => name === undefined);
    if (nameless)
      return cannot(`"${nameless.text}" does not say which package. Name the packages in "pkgs".`);
    const installed = await pip.installed(host);
    const names = (await metAmong([...args.named, ...listed.requirements], installed)).map(
      ({ name = '' }) => name,
    );
    if (names.length === 0) return right('not installed');
    return change({
      todo: `remove ${names.join(', ')}`,
      done: `removed ${names.join(', ')}`,
      changes: Object.fromEntries(
        names.map((name) => [name, { old: installed.get(name) ?? null, new: null }]),
      ),
      operations: [pip.command('uninstall', ['--yes'], names)],
    });
  },
});
