import { z } from 'zod';
import { plainText } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { editedPath } from '../../api/things.js';
import { change, failed, failureOf, right, succeeded, unchanged } from '../../api/verdict.js';
import {
  environmentArguments,
  metAmong,
  movedDistributions,
  pipOn,
  requirementsOf,
  packagesOf,
} from './environment.js';
import { prepareFiles, readFiles, requirementsArgument } from './requirements-file.js';
import { installCommand } from './secrets.js';

const several = z.union([plainText, z.array(plainText)]).optional();

/** pip's own options, under Salt's names. */
const options = {
  upgrade: z.boolean().optional().describe('Ask pip for newer versions on every run.'),
  force_reinstall: z.boolean().optional().describe('When pip runs, it replaces what is there.'),
  ignore_installed: z.boolean().optional().describe('When pip runs, it does not remove what is there first.'),
  no_deps: z.boolean().optional().describe('Leave out dependencies.'),
  pre_releases: z.boolean().optional().describe('Take pre-releases too.'),
  no_index: z.boolean().optional().describe('Use no index, only `find_links`.'),
  no_cache_dir: z.boolean().optional().describe("Do without pip's cache."),
  index_url: plainText.optional().describe('The package index.'),
  extra_index_url: several.describe('Further indexes.'),
  find_links: several.describe('Folders of the host, or pages, that have packages.'),
  trusted_host: several.describe('Servers that need no valid certificate.'),
  no_binary: several.describe('Packages to build from source, or `:all:`.'),
  proxy: plainText.optional().describe('A proxy for pip.'),
  cert: plainText.optional().describe('A file of the host with the certificates to trust.'),
};

function wordsOf(args: z.output<z.ZodObject<typeof options>>): string[] {
  return (Object.keys(options) as (keyof typeof options)[]).flatMap((name) => {
    const option = name === 'pre_releases' ? '--pre' : `--${name.replaceAll('_', '-')}`;
    return [args[name] ?? []]
      .flat()
      .flatMap((value) => (typeof value === 'string' ? [`${option}=${value}`] : value ? [option] : []));
  });
}

export const pipInstalled = defineState({
  name: 'pip.installed',
  summary: 'Python packages are installed, in versions that meet their requirements.',
  example: 'gunicorn >= 21:\n  pip.installed:\n    - bin_env: /srv/shop/venv\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: plainText.describe('A requirement such as `flask>=3`, a URL, or a path on the host.'),
    pkgs: z.array(plainText).optional().describe('Several instead.'),
    requirements: requirementsArgument,
    ...environmentArguments,
    ...options,
  }),
  async prepare(args, tree) {
    const files = await prepareFiles(args.requirements, tree);
    return {
      ...args,
      files,
      named: requirementsOf(args.pkgs ?? (files.length > 0 ? [] : [args.name]), args.pkgs ? 'pkgs' : 'name'),
    };
  },
  owns: (args) => [
    ...packagesOf(args, true),
    ...(args.bin_env?.startsWith('/') ? [editedPath(args.bin_env)] : []),
  ],
  async check(args, host) {
    const [pip, listed] = await Promise.all([pipOn(host, args), readFiles(args.files, host)]);
    const wanted = [...args.named, ...listed.requirements];
    const before = await pip.installed(host);
    const met = await metAmong(wanted, before);
    const because = met.map(({ name = '' }) => `${name} ${before.get(name) ?? ''} is installed`).join(', ');
    if (wanted.length === 0 || (met.length === wanted.length && !args.upgrade))
      return right(because || 'no packages are named');
    const lacking = wanted.filter((each) => each.name !== undefined && !met.includes(each));
    const install = installCommand(host, pip, {
      options: wordsOf(args),
      operands: args.named.map(({ text }) => text),
      listed,
    });
    return change({
      todo:
        lacking.length > 0
          ? `install ${lacking.map(({ text }) => text).join(', ')}`
          : 'let pip install what it finds lacking or old',
      done: 'installed',
      changes: Object.fromEntries(
        lacking.map(({ name = '', versions }) => [
          name,
          { old: before.get(name) ?? null, new: versions || 'installed' },
        ]),
      ),
      uncertain: lacking.length === 0,
      operations: [install],
      async after(now, results) {
        const after = await pip.installed(now);
        const changes = movedDistributions(before, after);
        const trouble = failureOf(results);
        if (trouble !== undefined) return failed(`pip failed: ${trouble}`, changes);
        const nowMet = await metAmong(wanted, after);
        const problems = wanted
          .filter((each) => each.name !== undefined && !nowMet.includes(each))
          .map(
            ({ text, name = '' }) => `Wanted ${text}, but pip lists ${after.get(name) ?? 'no such package'}.`,
          );
        if (problems.length > 0) return failed(problems.join('\n'), changes);
        const arrived = Object.keys(changes).map((name) => `${name} ${after.get(name) ?? 'removed'}`);
        return arrived.length > 0
          ? succeeded(`installed ${arrived.join(', ')}`, changes)
          : unchanged('pip found nothing to install');
      },
    });
  },
});
