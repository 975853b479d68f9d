// Reads from and runs Docker or podman, whose command lines are the same for all that tssh needs.
import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import type { RunCommand } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { stripComments } from '../../../platform/shell/strip-comments.js';
import { change, type Change } from '../../api/verdict.js';
import listScript from './list.sh';

const ENGINES = z.enum(['docker', 'podman']);
export type Engine = z.output<typeof ENGINES>;

export const engineArgument = {
  engine: ENGINES.optional().describe('Without it, Docker if the host has that, and otherwise podman.'),
};

export interface OnEngine {
  readonly engine?: Engine;
}

export interface Listing<Item> {
  /** Undefined if the host has no engine, and so nothing is listed. */
  readonly engine: Engine | undefined;
  readonly items: readonly Item[];
}

const LIST = stripComments(listScript);

/** Makes the function that reads all things of one kind. Steps with the same `engine` share that read. */
export const lister =
  <Item>(kind: string, shape: z.ZodType<Item>) =>
  async (host: Host, { engine }: OnEngine): Promise<Listing<Item>> => {
    const { exitCode, stdout, stderr } = await host.query(['sh', '-c', LIST, 'tssh', kind, engine ?? '']);
    if (exitCode === 127) return { engine: undefined, items: [] };
    if (exitCode !== 0) throw new HostError(`Cannot list the host's ${kind}s: ${stderr.trim().slice(-1000)}`);
    const end = stdout.indexOf('\n');
    return {
      engine: ENGINES.parse(stdout.slice(0, end)),
      items: z.array(shape).parse(JSON.parse(stdout.slice(end))),
    };
  };

/** The engine that made a listing. Throws if there is none. */
export function engineOf({ engine }: Listing<unknown>, args: OnEngine): Engine {
  if (engine) return engine;
  const [programs, packages] = {
    docker: ['"docker"', 'docker.io or docker-ce'],
    podman: ['"podman"', 'podman'],
    either: ['"docker" or "podman"', 'docker.io, docker-ce or podman'],
  }[args.engine ?? 'either'];
  throw new HostError(`The host has no ${programs ?? ''}. Install ${packages ?? ''} in an earlier step.`);
}

export const run = (...command: readonly string[]): RunCommand => ({ kind: 'run', command });

/** An option once for each value. With `=`, a value that begins with a dash stays a value. */
export const options = (flag: string, values: string | readonly string[] = []): string[] =>
  [values].flat().map((value) => `--${flag}=${value}`);

/** For the engines' JSON, which has null or nothing in place of an empty value. */
export const orElse = <Value>(shape: z.ZodType<Value>, empty: NoInfer<Value>): z.ZodType<Value> =>
  shape.nullish().transform((value) => value ?? empty);

export const text = orElse(z.string(), '');
export const flag = orElse(z.boolean(), false);
export const count = orElse(z.number(), 0);
export const texts = orElse(z.array(z.string()), []);
export const textMap = orElse(z.record(z.string(), z.string()), {});
/** Docker writes an image's id with its algorithm, and podman without. */
export const imageId = z.string().transform((id) => id.replace(/^sha256:/, ''));

export const removal = (noun: string, name: string, operations: readonly RunCommand[]): Change =>
  change({
    todo: `remove the ${noun} ${name}`,
    done: `removed the ${noun} ${name}`,
    changes: { [noun]: { old: name, new: null } },
    operations,
  });
