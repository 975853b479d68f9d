import { posix } from 'node:path';
import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import type { OperationResult } from '../../../platform/api/operation.js';
import { absolutePath, plainText } from '../../api/arguments.js';
import { atMostOne } from '../../api/exclusive.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { cannot, change, failed, failureOf, right, succeeded, unchanged } from '../../api/verdict.js';
import type { Change, Outcome, Verdict } from '../../api/verdict.js';
import { imageName, targetsOf } from './arguments.js';
import { listContainers, namesOf, type Container } from './containers.js';
import { engineArgument, engineOf, options, removal, run, type OnEngine } from './engine.js';
import { findImage, listImages, shortId, shortReference } from './images.js';

const PRESENT = z.strictObject({
  name: imageName.describe('The image, with or without its tag.'),
  tag: z
    .string()
    .regex(/^\w[\w.-]*$/, 'must be a tag, such as 1.27')
    .optional()
    .describe('Its tag. Without any, `latest`.'),
  build: absolutePath.optional().describe('A directory on the host to build it from, instead of pulling it.'),
  dockerfile: plainText.min(1).optional().describe('The file to build with, relative to `build`.'),
  load: absolutePath.optional().describe('An archive on the host, made by `docker save`, to load it from.'),
  force: z.boolean().default(false).describe('Pull, build or load it on every run.'),
  ...engineArgument,
});
type Args = z.output<typeof PRESENT>;

function sourceOf({ name, build, dockerfile, load }: Args): { verb: string; past: string; words: string[] } {
  if (load !== undefined) return { verb: 'load', past: 'loaded', words: options('input', load) };
  if (build === undefined) return { verb: 'pull', past: 'pulled', words: ['--quiet', name] };
  const file = dockerfile === undefined ? undefined : posix.resolve(build, dockerfile);
  return { verb: 'build', past: 'built', words: [...options('tag', name), ...options('file', file), build] };
}

/** The names or ids that `load` printed, which nothing else tells. */
const loadedBy = ([result]: readonly OperationResult[]): string[] =>
  [
    ...((result?.status === 'done' ? result.output?.stdout : '') ?? '').matchAll(
      /^Loaded image.*?: (\S+)$/gm,
    ),
  ].flatMap(([, names = '']) => names.split(','));

async function obtain(args: Args, host: Host, force: boolean): Promise<Verdict> {
  const { name } = args;
  const before = await listImages(host, args);
  const engine = engineOf(before, args);
  const old = findImage(before, name)?.Id;
  if (old && !force) return right('the image is there');
  const path = args.build ?? args.load;
  if (path !== undefined && !(await host.exists(path)))
    return cannot(`${path} does not exist on the host. Put it there in an earlier step.`);
  const { verb, past, words } = sourceOf(args);
  const planned = change({
    todo: `${verb} ${name}`,
    done: `${past} ${name}`,
    changes: { image: { old: old ? shortId(old) : null, new: name } },
    operations: [run(engine, verb, ...words)],
    uncertain: old !== undefined,
    coversReaction: true,
  });

  async function after(now: Host, results: readonly OperationResult[]): Promise<Outcome | Change> {
    const failure = failureOf(results);
    if (failure) return failed(`Could not ${planned.todo}: ${failure}`);
    const images = await listImages(now, args);
    const id = findImage(images, name)?.Id;
    const printed = args.load === undefined ? [] : loadedBy(results);
    const [loaded, ...others] = new Set(printed.flatMap((each) => findImage(images, each)?.Id ?? []));
    if (loaded && others.length === 0 && loaded !== id)
      return { ...planned, operations: [run(engine, 'tag', loaded, name)], after };
    if (!id) return failed(`${planned.done}, but the host has no image of that name`);
    if (id === old) return unchanged(`${planned.done}, and it is the same image`);
    return succeeded(planned.done, { image: { old: old ? shortId(old) : null, new: shortId(id) } });
  }
  return { ...planned, after };
}

export const imagePresent = defineState({
  name: 'docker_image.present',
  summary: 'An image is on the host. Under `watch` or `listen` it is pulled, built or loaded again.',
  example: "docker.io/library/nginx:\n  docker_image.present:\n    - tag: '1.27'\n",
  platforms: ['posix'],
  effects: 'commands',
  schema: PRESENT,
  prepare(args) {
    const { name, tag } = args;
    atMostOne(args, ['build', 'load']);
    if (args.dockerfile !== undefined && args.build === undefined)
      throw new ArgumentError('dockerfile', '"dockerfile" needs "build", the directory to build from.');
    if (tag !== undefined && /:[^/]+$/.test(name))
      throw new ArgumentError('tag', `${name} has a tag or digest already. Remove that, or "tag".`);
    return { ...args, name: tag === undefined ? name : `${name}:${tag}` };
  },
  owns: ({ name, engine }) => [
    presentThing('image', shortReference(name), { function: 'docker_image.absent', args: { name, engine } }),
  ],
  check: (args, host) => obtain(args, host, args.force),
  react: (args, host) => obtain(args, host, true),
});

/** The containers that would lose their image, which one that has further names would not. */
async function usersOf(names: readonly string[], host: Host, args: OnEngine): Promise<Container[]> {
  const [images, containers] = await Promise.all([listImages(host, args), listContainers(host, args)]);
  const ids = names.flatMap((name) => findImage(images, name)?.Id ?? []);
  const going = images.items.filter(
    ({ Id, RepoTags }) => ids.filter((id) => id === Id).length >= (RepoTags.length || 1),
  );
  return containers.items.filter(({ Image }) => going.some(({ Id }) => Id === Image));
}

export const imageAbsent = defineState({
  name: 'docker_image.absent',
  summary: 'No image has this name. The image itself goes with its last name.',
  example: 'docker.io/library/nginx:1.25:\n  docker_image.absent: []\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: z.string().describe('The image.'),
    images: z.array(imageName).optional().describe('Several images, in place of `name`.'),
    force: z
      .boolean()
      .default(false)
      .describe('Take the name from an image that a container uses. The container stays.'),
    ...engineArgument,
  }),
  prepare: (args) => ({ ...args, names: targetsOf(args.name, args.images, imageName) }),
  owns: ({ names }) => names.map((name) => absentThing('image', shortReference(name))),
  pruning: {
    takes: ['engine'],
    fingerprint: async (args, host) => findImage(await listImages(host, args), args.name)?.Id,
    async keeps(args, host) {
      const users = await usersOf(args.names, host, args);
      return users.length > 0 ? `it is used by ${namesOf(users)}` : undefined;
    },
    last: true,
  },
  async check(args, host) {
    const images = await listImages(host, args);
    const names = args.names.filter((name) => findImage(images, name));
    if (names.length === 0) return right('there is no such image');
    const engine = engineOf(images, args);
    const users = await usersOf(names, host, args);
    if (users.length > 0 && !args.force)
      return cannot(`It is used by ${namesOf(users)}. Remove that first, or set "force: true".`);
    // podman's `rmi --force` would remove the containers too. Its `untag` does not look for a name in other registries.
    const untagging = (name: string): string[] => {
      const { Id = name, RepoTags = [] } = findImage(images, name) ?? {};
      const tag = RepoTags.find((each) => `/${shortReference(each)}`.endsWith(`/${shortReference(name)}`));
      return ['untag', Id, tag ?? name];
    };
    const words = (name: string): string[] =>
      users.length === 0 ? ['rmi', name] : engine === 'docker' ? ['rmi', '--force', name] : untagging(name);
    return removal(
      'image',
      names.join(', '),
      names.map((name) => run(engine, ...words(name))),
    );
  },
});
