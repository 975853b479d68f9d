import { z } from 'zod';
import { requirePlace } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import type { CommandContext, RunCommand } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { absolutePath, accountName, plainText } from '../../api/arguments.js';
import { ArgumentError } from '../../api/state.js';
import { absentThing, presentThing, type Thing } from '../../api/things.js';
import type { Changes } from '../../api/verdict.js';
import { normalName, requirementOf, type Requirement } from './requirement.js';

export const environmentArguments = {
  bin_env: plainText
    .regex(/^[^-]/, 'must be a path or a program')
    .optional()
    .describe("A virtual environment, or a pip or python program. Without it, the host's `pip3` or `pip`."),
  user: accountName.optional().describe('The user to run pip as.'),
  cwd: absolutePath.optional().describe('The working directory.'),
  env_vars: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable'), plainText)
    .optional()
    .describe('Environment variables for pip.'),
  extra_args: z
    .array(z.union([plainText, z.record(plainText, plainText)]))
    .default([])
    .describe('Further options for pip, each `--option` or `--option: value`.'),
};

export type EnvironmentArguments = z.output<z.ZodObject<typeof environmentArguments>>;

/** The packages that a step names, for `owns`. Those of a requirements file are known only on the host. */
export function packagesOf(
  args: EnvironmentArguments & { named: readonly Requirement[] },
  present: boolean,
): Thing[] {
  const { bin_env: env, user } = args;
  const place = `${env === undefined ? '' : ` in ${env}`}${user === undefined ? '' : ` of ${user}`}`;
  return args.named.flatMap(({ name, versions }) => {
    if (name === undefined) return [];
    if (!present) return absentThing('Python package', name + place);
    const removal = { function: 'pip.removed', args: { name, bin_env: env, user } };
    return presentThing('Python package', name + place, removal, {
      version: /^==([\w.]+)$/.exec(versions)?.[1]?.replace(/(?:\.0)+$/, ''),
    });
  });
}

/** The installed version of each distribution, by its `normalName`. */
export type Distributions = ReadonlyMap<string, string>;

/** One Python environment of a host. */
export interface Pip {
  /** With `--isolated`, pip ignores its environment variables. */
  readonly isIsolated: boolean;
  installed(host: Host): Promise<Distributions>;
  command(verb: string, options: readonly string[], operands: readonly string[]): RunCommand;
}

const LISTING = z.array(z.object({ name: z.string(), version: z.string() }));
const QUIET = { PIP_DISABLE_PIP_VERSION_CHECK: '1', PIP_NO_INPUT: '1', PIP_NO_COLOR: '1' };

export async function pipOn(host: Host, args: EnvironmentArguments): Promise<Pip> {
  const context: CommandContext = { runAs: args.user, cwd: args.cwd, env: { ...QUIET, ...args.env_vars } };
  const [program] = await Promise.all([programOf(host, args.bin_env), requirePlace(host, context)]);
  const extra = args.extra_args.flatMap((item) =>
    typeof item === 'string' ? [item] : Object.entries(item).flat(),
  );
  return {
    isIsolated: extra.includes('--isolated'),
    async installed(now) {
      const { exitCode, stdout, stderr } = await now.inspect({
        ...context,
        command: [...program, 'list', '--format=json'],
      });
      const json = /^\[.*\]$/m.exec(stdout)?.[0];
      if (exitCode !== 0 || json === undefined)
        throw new HostError(
          `${program.join(' ')} list failed (exit ${String(exitCode)}): ${stderr.trim().slice(-1000)}`,
        );
      return new Map(LISTING.parse(JSON.parse(json)).map(({ name, version }) => [normalName(name), version]));
    },
    command: (verb, options, operands) => ({
      kind: 'run',
      ...context,
      command: [...program, verb, ...options, ...extra, ...(operands.length > 0 ? ['--', ...operands] : [])],
      uninterruptible: true,
    }),
  };
}

async function programOf(host: Host, place: string | undefined): Promise<string[]> {
  const candidates = place === undefined ? ['pip3', 'pip'] : [host.paths.join(place, 'bin', 'pip'), place];
  const found = await Promise.all(
    candidates.map((name) => (host.paths.isAbsolute(name) ? host.exists(name) : host.hasProgram(name))),
  );
  const program = candidates[found.indexOf(true)];
  if (program !== undefined) return /python[\d.]*$/.test(program) ? [program, '-m', 'pip'] : [program];
  throw new HostError(
    place === undefined
      ? 'The host has no pip. Install it in an earlier step (python3-pip), or name one with "bin_env".'
      : `${place} does not exist. Create the environment in an earlier step.`,
  );
}

export const requirementsOf = (texts: readonly string[], argument: string): Requirement[] =>
  texts.map((text) => {
    const requirement = requirementOf(text);
    if (!requirement)
      throw new ArgumentError(
        argument,
        `"${text}" is not a requirement, such as "flask>=3", a URL or a path.`,
      );
    return requirement;
  });

export function movedDistributions(before: Distributions, after: Distributions): Changes {
  const names = [...new Set([...before.keys(), ...after.keys()])].filter(
    (name) => before.get(name) !== after.get(name),
  );
  return Object.fromEntries(
    names.sort().map((name) => [name, { old: before.get(name) ?? null, new: after.get(name) ?? null }]),
  );
}

/** The requirements that the `installed` versions are known to satisfy. */
export async function metAmong(
  requirements: readonly Requirement[],
  installed: Distributions,
): Promise<Requirement[]> {
  const { meets } = await import('./versions.js');
  return requirements.filter(({ name = '', versions }) => meets(installed.get(name), versions));
}
