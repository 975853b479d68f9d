import { z } from 'zod';
import { duration } from '../../../input/schema/duration.js';
import type { Host } from '../../../platform/api/host.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { presentThing } from '../../api/things.js';
import { cannot, change, failed, failureOf, right, succeeded } from '../../api/verdict.js';
import type { Change, Changes, Verdict } from '../../api/verdict.js';
import { imageName, keyOf, objectName, shutdownTimeout } from './arguments.js';
import { settingChanges } from './comparison.js';
import { resolved, specArguments } from './container-arguments.js';
import { findContainer, isActive, listContainers, removing, type Container } from './containers.js';
import { creation, fitsEnvFile, oldNameOf, type Wanted } from './creation.js';
import { engineArgument, engineOf, options, run, type Engine, type OnEngine } from './engine.js';
import { findImage, listImages, shortId, shortReference } from './images.js';

type Args = Wanted & OnEngine & { readonly force: boolean; readonly watch_action: string };

/** A change that is judged by its commands alone, because the check could not tell that it was made. */
const judgedByCommands = (made: Change): Change => ({
  ...made,
  after(_, results) {
    const failure = failureOf(results);
    return Promise.resolve(
      failure ? failed(`Could not ${made.todo}: ${failure}`) : succeeded(made.done, made.changes),
    );
  },
});

/** Starts a container whose settings are right. */
function keepRunning(engine: Engine, args: Args, container: Container): Verdict {
  const { Status: status } = container.State;
  if (status === 'running') return right('it is running, with these settings');
  if (!args.start) return right(`it has these settings, and is ${status}`);
  if (status === 'restarting') return cannot(`It keeps exiting. See why with: ${engine} logs ${args.name}`);
  return change({
    todo: 'start the container',
    done: 'started the container',
    changes: { state: { old: status, new: 'running' } },
    coversReaction: status !== 'paused' && args.watch_action !== 'force',
    operations: [
      run(engine, status === 'paused' ? 'unpause' : 'start', args.name),
      run('sleep', `${args.settleSeconds}`),
    ],
  });
}

function describe(old: Container | undefined, changes: Changes): Pick<Change, 'todo' | 'done'> {
  if (!old) return { todo: 'create the container', done: 'created the container' };
  const names = Object.keys(changes).filter((name) => name !== 'container');
  const why = names.length > 0 ? `, for a change of ${names.join(', ')}` : '';
  return { todo: `replace the container${why}`, done: `replaced the container${why}` };
}

async function plan(args: Args, host: Host, force: boolean): Promise<Verdict> {
  const [containers, images] = await Promise.all([listContainers(host, args), listImages(host, args)]);
  const engine = engineOf(containers, args);
  const image = findImage(images, args.image);
  const [current, leftOver] = [args.name, oldNameOf(args.name)].map((name) =>
    findContainer(containers, name),
  );
  const changesOf = (container: Container): Changes => ({
    ...(container.Image !== image?.Id && {
      image: {
        old: `${container.Config.Image} (${shortId(container.Image)})`,
        new: image ? `${args.image} (${shortId(image.Id)})` : args.image,
      },
    }),
    ...settingChanges(args, container, findImage(images, container.Image), host),
  });

  if (current && !force && Object.keys(changesOf(current)).length === 0) {
    if (!leftOver) return keepRunning(engine, args, current);
    if (current.State.Status === 'running')
      return change({
        todo: `remove ${leftOver.Name}, which an interrupted replacement left`,
        done: `removed ${leftOver.Name}, which an interrupted replacement left`,
        changes: { container: { old: leftOver.Name, new: null } },
        operations: removing(engine, leftOver),
      });
  }

  const old = leftOver ?? current;
  if (old?.HostConfig.AutoRemove && isActive(old))
    return cannot(
      'It must be replaced, but was made with --rm, so it could not be put back if the new one fails. Stop it first.',
    );
  const differences = old ? changesOf(old) : { container: { old: null, new: args.name } };
  const changes =
    old && Object.keys(differences).length === 0
      ? { container: { old: shortId(old.Id), new: '(new)' } }
      : differences;
  const { todo, done } = describe(old, changes);
  const operations = [creation(engine, args, old, host)];
  const replacement = change({ todo, done, changes, operations, coversReaction: true });
  if (image) return force ? judgedByCommands(replacement) : replacement;
  return {
    ...replacement,
    todo: `pull ${args.image} and ${todo}`,
    operations: [run(engine, 'pull', '--quiet', args.image)],
    later: operations,
    // The name may turn out to be that of the image which the container has. It is then still to react.
    coversReaction: !old,
    async after(now, results) {
      const failure = failureOf(results);
      if (failure || !findImage(await listImages(now, args), args.image))
        return failed(
          `Could not pull ${args.image}: ${failure ?? 'the engine does not list it under that name'}`,
        );
      const next = await plan(args, now, force);
      if (next.kind === 'change') return next;
      const pulled = { image: { old: null, new: args.image } };
      return next.kind === 'right' ? succeeded(`pulled ${args.image}`, pulled) : failed(next.because, pulled);
    },
  };
}

export const containerRunning = defineState({
  name: 'docker_container.running',
  summary: 'A container runs with this image and these settings. It is replaced if either differs.',
  example: `web:
  docker_container.running:
    - image: docker.io/library/nginx:1.27
    - port_bindings: ['8080:80']
    - binds: ['/srv/www:/usr/share/nginx/html:ro']
    - restart_policy: always
`,
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: objectName.describe('The container.'),
    image: imageName.describe('The image. It is pulled if the host lacks it.'),
    force: z.boolean().default(false).describe('Replace it on every run.'),
    start: z
      .boolean()
      .default(true)
      .describe('With `false` it is started when it is first created, and may then stay stopped.'),
    watch_action: z
      .string()
      .regex(/^\w[\w+-]*$/, 'must be force, or a signal such as SIGHUP')
      .default('force')
      .describe('How it reacts: `force` replaces it, and anything else is a signal to send.'),
    shutdown_timeout: shutdownTimeout,
    init_delay: duration.optional().describe('How long it must stay up to count as started. 1s without it.'),
    ...engineArgument,
    ...specArguments,
  }),
  prepare(written): Args {
    const args = resolved(written);
    const odd = args.environment?.find((pair) => !fitsEnvFile(pair) && !/^[A-Za-z_]\w*=/.test(pair));
    if (odd !== undefined)
      throw new ArgumentError(
        'environment',
        `${keyOf(odd)} has several lines or is very long, so its name may hold only letters, digits and _.`,
      );
    return { ...args, settleSeconds: (written.init_delay ?? 1000) / 1000 };
  },
  owns: ({ name, engine, image, start }) => [
    presentThing(
      'container',
      name,
      { function: 'docker_container.absent', args: { name, engine, force: true } },
      { image: shortReference(image), running: start || undefined },
    ),
  ],
  check: (args, host) => plan(args, host, args.force),
  async react(args, host) {
    if (args.watch_action === 'force') return plan(args, host, true);
    const containers = await listContainers(host, args);
    if (findContainer(containers, args.name)?.State.Status !== 'running') return right('it is not running');
    return judgedByCommands(
      change({
        todo: `send ${args.watch_action} to the container`,
        done: `sent ${args.watch_action} to the container`,
        changes: { signal: args.watch_action },
        operations: [
          run(engineOf(containers, args), 'kill', ...options('signal', args.watch_action), args.name),
        ],
        transient: true,
      }),
    );
  },
});
