// Runs Docker Compose, and reads what a project's files ask for.
import { posix } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { requirePlace } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import type { Command, RunCommand } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { stripComments } from '../../../platform/shell/strip-comments.js';
import composeScript from './compose.sh';
import { options, texts, type Engine } from './engine.js';

export interface Project {
  readonly name: string;
  readonly directory: string;
  readonly files?: readonly string[];
  readonly profiles?: readonly string[];
}

export interface Service {
  readonly name: string;
  /** Compose's own hash of the service's settings, which it also puts in a label of each container. */
  readonly hash: string | undefined;
  readonly replicas: number;
  /** False if it belongs only to profiles that the step does not enable. */
  readonly isEnabled: boolean;
}

const COMPOSE = stripComments(composeScript);

const CONFIG = z.object({
  services: z.record(
    z.string(),
    z.object({
      profiles: texts,
      scale: z.number().optional(),
      deploy: z.object({ replicas: z.number().optional() }).optional(),
    }),
  ),
});

const projectOptions = ({ name, files, profiles }: Project): string[] => [
  ...options('project-name', name),
  ...options('file', files),
  ...options('profile', profiles),
];

const compose = (engine: Engine, project: Project, words: readonly string[]): Command => ({
  command: ['sh', '-c', COMPOSE, 'tssh', engine, ...projectOptions(project), ...words],
  cwd: project.directory,
});

export const composeUp = (engine: Engine, project: Project, flags: readonly string[]): RunCommand => ({
  kind: 'run',
  ...compose(engine, project, ['up', '--detach', ...flags]),
  label: ['docker compose', ...projectOptions(project), 'up', '--detach', ...flags].join(' '),
});

const USUAL_FILES = ['compose', 'docker-compose'].flatMap((stem) =>
  ['yaml', 'yml', 'override.yaml', 'override.yml'].map((ending) => `${stem}.${ending}`),
);

/** Whether an earlier step of a dry run would write one of the project's files. Compose still reads the old one. */
export async function hasPlannedFiles(
  host: Host,
  { directory, files = USUAL_FILES }: Project,
): Promise<boolean> {
  const paths = [...files, '.env'].map((file) => posix.resolve(directory, file));
  const [{ stdout }, ...planned] = await Promise.all([
    host.query(['sha256sum', ...paths]),
    ...paths.map((path) => host.sha256At(path)),
  ]);
  return planned.some((hash) => hash !== null && !stdout.includes(hash));
}

export async function servicesOf(host: Host, engine: Engine, project: Project): Promise<Service[]> {
  const [config, hashes] = await Promise.all([
    host.inspect(compose(engine, project, ['config'])),
    host.inspect(compose(engine, project, ['config', '--hash=*'])),
  ]);
  const failure = [config, hashes].find(({ exitCode }) => exitCode !== 0);
  if (failure?.exitCode === 127)
    throw new HostError(
      'The host has no Docker Compose. Install docker-compose or docker-compose-plugin in an earlier step.',
    );
  if (failure) {
    await requirePlace(host, { cwd: project.directory });
    throw new HostError(`Compose cannot read the project: ${failure.stderr.trim().slice(-1000)}`);
  }
  const hashOf = new Map(hashes.stdout.split('\n').map((line) => line.split(' ') as [string, string]));
  return Object.entries(CONFIG.parse(parse(config.stdout)).services).map(
    ([name, { profiles, scale, deploy }]) => ({
      name,
      hash: hashOf.get(name),
      replicas: deploy?.replicas ?? scale ?? 1,
      isEnabled: profiles.length === 0 || profiles.some((each) => project.profiles?.includes(each)),
    }),
  );
}
