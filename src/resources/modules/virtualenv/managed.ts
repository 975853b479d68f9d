import { z } from 'zod';
import { requirePlace, requireProgram } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import { absolutePath, plainText } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { pathKey, presentThing } from '../../api/things.js';
import { cannot, change, failed, failureOf, right, succeeded } from '../../api/verdict.js';
import type { Change, Outcome, Verdict } from '../../api/verdict.js';
import { packagesOf, requirementsOf } from '../pip/environment.js';
import { pipInstalled } from '../pip/installed.js';
import { prepareFiles, readFiles } from '../pip/requirements-file.js';
import { KIND } from './absent.js';

const pip = pipInstalled.schema.shape;
const program = plainText.regex(/^[^-]/, 'must be a path or a program').optional();

const schema = z.strictObject({
  name: absolutePath.describe("The environment's directory."),
  python: program.describe('The Python of a new environment. Without it, `python3`.'),
  venv_bin: program.describe('A program such as `virtualenv` that creates it, in place of `python -m venv`.'),
  system_site_packages: z
    .boolean()
    .optional()
    .describe("It also sees the system's packages. The step fails if an existing one differs."),
  prompt: plainText.optional().describe("A new environment's name in a shell's prompt."),
  pip_pkgs: pip.pkgs.describe('Requirements to install in it, such as `flask>=3`.'),
  requirements: pip.requirements.describe(
    'A file of them, or a list of files: of the state tree, or on the host.',
  ),
  pip_upgrade: pip.upgrade,
  pip_ignore_installed: pip.ignore_installed,
  pip_no_cache_dir: pip.no_cache_dir,
  ...pipInstalled.schema.pick({
    cwd: true,
    env_vars: true,
    no_deps: true,
    pre_releases: true,
    no_index: true,
    index_url: true,
    extra_index_url: true,
    find_links: true,
    trusted_host: true,
    no_binary: true,
    proxy: true,
  }).shape,
  user: pip.user.describe('The user who creates it and runs pip.'),
});

type Args = z.output<typeof schema> & { readonly packages: Parameters<typeof pipInstalled.check>[0] };

const checkPackages = async ({ packages }: Args, host: Host): Promise<Verdict> =>
  packages.files.length > 0 || packages.named.length > 0
    ? pipInstalled.check(packages, host)
    : right('the environment exists');

/** Installs the packages of an environment that was just created, and reports both as one change. */
async function fill(args: Args, host: Host, created: Outcome): Promise<Outcome | Change> {
  const verdict = await checkPackages(args, host);
  if (verdict.kind === 'right') return created;
  if (verdict.kind === 'cannot') return failed(verdict.because, created.changes);
  return {
    ...verdict,
    async after(now, results) {
      const outcome = await verdict.after?.(now, results);
      if (outcome?.kind !== 'outcome') return outcome ?? created;
      const changes = { ...created.changes, ...outcome.changes };
      return { ...outcome, unchanged: false, comment: `${created.comment}; ${outcome.comment}`, changes };
    },
  };
}

/** An environment whose creation failed may have a Python and no pip. One whose Python was removed has a broken link. */
const isUsable = async (name: string, host: Host): Promise<boolean> =>
  (
    await Promise.all(['pyvenv.cfg', 'bin/python', 'bin/pip'].map((path) => host.exists(`${name}/${path}`)))
  ).every(Boolean);

async function creation(args: Args, host: Host): Promise<Change> {
  const { name, python, venv_bin: tool, packages } = args;
  const maker = tool
    ? [tool, ...(python ? [`--python=${python}`] : [])]
    : [python ?? 'python3', '-m', 'venv'];
  const context = { runAs: args.user, cwd: args.cwd, env: args.env_vars };
  const [listed] = await Promise.all([
    readFiles(packages.files, host),
    requireProgram(host, tool ?? python ?? 'python3', tool ? 'virtualenv' : 'python3-venv'),
    requirePlace(host, context),
  ]);
  const options = [
    ...(args.system_site_packages ? ['--system-site-packages'] : []),
    ...(args.prompt === undefined ? [] : [`--prompt=${args.prompt}`]),
  ];
  const wanted = [...packages.named, ...listed.requirements].map(({ text }) => text);
  const created = succeeded('created the environment', { [KIND]: { old: null, new: name } });
  return change({
    todo: `create the environment${wanted.length > 0 ? ` and install ${wanted.join(', ')}` : ''}`,
    done: created.comment,
    changes: created.changes,
    operations: [{ kind: 'run', ...context, command: [...maker, ...options, name], uninterruptible: true }],
    async after(now, results) {
      const trouble = failureOf(results);
      if (trouble !== undefined) return failed(`Could not create the environment: ${trouble}`);
      if (await isUsable(name, now)) return fill(args, now, created);
      return failed(
        `${maker.join(' ')} left no working Python and pip in ${name}. Remove it with virtualenv.absent, and run again.`,
      );
    },
  });
}

export const virtualenvManaged = defineState({
  name: 'virtualenv.managed',
  summary: 'A Python virtual environment exists, and has these packages.',
  example: '/srv/shop/venv:\n  virtualenv.managed:\n    - user: shop\n    - pip_pkgs: [gunicorn >= 21]\n',
  platforms: ['posix'],
  effects: 'commands',
  schema,
  prepare: async (args, tree): Promise<Args> => ({
    ...args,
    packages: {
      ...args,
      bin_env: args.name,
      upgrade: args.pip_upgrade,
      ignore_installed: args.pip_ignore_installed,
      no_cache_dir: args.pip_no_cache_dir,
      extra_args: [],
      files: await prepareFiles(args.requirements, tree),
      named: requirementsOf(args.pip_pkgs ?? [], 'pip_pkgs'),
    },
  }),
  owns: ({ name, packages, system_site_packages }) => [
    {
      ...presentThing(
        KIND,
        pathKey(name),
        { function: 'virtualenv.absent', args: { name } },
        { system_site_packages },
      ),
      exists: (host) => host.exists(`${name}/pyvenv.cfg`),
      paths: () => [name],
    },
    ...packagesOf(packages, true),
  ],
  async check(args, host) {
    const { name, system_site_packages: wanted } = args;
    const [usable, settings] = await Promise.all([
      isUsable(name, host),
      wanted === undefined ? null : host.read(`${name}/pyvenv.cfg`),
    ]);
    if (!usable) return creation(args, host);
    if (
      settings &&
      /^include-system-site-packages *= *true/im.test(Buffer.from(settings).toString()) !== wanted
    )
      return cannot(
        `${name} was created with another "system_site_packages". Correct the step, or remove the environment first.`,
      );
    return checkPackages(args, host);
  },
});
