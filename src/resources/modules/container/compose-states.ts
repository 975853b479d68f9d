import { z } from 'zod';
import { duration } from '../../../input/schema/duration.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { absolutePath } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { change, failed, failureOf, right, succeeded, unchanged } from '../../api/verdict.js';
import type { Changes, Verdict } from '../../api/verdict.js';
import { list, objectName } from './arguments.js';
import { composeUp, hasPlannedFiles, servicesOf, type Service } from './compose.js';
import { listContainers, removing, type Container } from './containers.js';
import { engineArgument, engineOf, removal, run, type Engine, type Listing } from './engine.js';
import { findImage, listImages, type Image } from './images.js';
import { listNetworks } from './networks.js';

const KIND = 'Compose project';
const PROJECT_LABEL = 'com.docker.compose.project';

const projectName = z
  .string()
  .regex(/^[a-z\d][a-z\d_-]*$/, 'must hold only lower-case letters, digits, _ and -')
  .describe("The project's name.");

const RUNNING = z.strictObject({
  name: projectName,
  directory: absolutePath.describe('The directory on the host that holds its files.'),
  files: list().optional().describe("Its files, relative to `directory`. Without it, Compose's usual ones."),
  profiles: list(objectName).optional().describe('The profiles to enable.'),
  one_shot: list(objectName).optional().describe('Services that are right once they have exited with 0.'),
  remove_orphans: z
    .boolean()
    .default(true)
    .describe('Remove the containers of services that it no longer has.'),
  init_delay: duration
    .optional()
    .describe('How long its containers must stay up to count as started. 1s without it.'),
  ...engineArgument,
});
type Args = z.output<typeof RUNNING>;

const labelOf = ({ Config }: Container, name: string): string | undefined =>
  Config.Labels[`com.docker.compose.${name}`];

const containersOf = ({ items }: Listing<Container>, project: string): Container[] =>
  items.filter(({ Config }) => Config.Labels[PROJECT_LABEL] === project);

const OTHER_SETTINGS = 'other settings';

/** What is wrong with a service, if anything. */
function flawOf(
  service: Service,
  own: readonly Container[],
  images: Listing<Image>,
  args: Args,
): string | undefined {
  if (own.length !== service.replicas)
    return own.length === 0 ? 'missing' : `${own.length} of ${service.replicas} containers`;
  const mayExit = args.one_shot?.includes(service.name);
  const down = own.find(
    ({ State }) =>
      State.Status !== 'running' && !(mayExit && State.Status === 'exited' && State.ExitCode === 0),
  );
  if (down) return down.State.Status;
  if (own.some(({ Image, Config }) => Image !== findImage(images, Config.Image)?.Id)) return 'another image';
  return own.some((each) => labelOf(each, 'config-hash') !== service.hash) ? OTHER_SETTINGS : undefined;
}

interface Survey {
  readonly engine: Engine;
  /** Differs once a container has been replaced, started or stopped. */
  readonly state: string;
  readonly flaws: readonly { name: string; old: string | undefined; new: string | null }[];
}

async function survey(args: Args, host: Host): Promise<Survey> {
  const [containers, images, isPlanned] = await Promise.all([
    listContainers(host, args),
    listImages(host, args),
    hasPlannedFiles(host, args),
  ]);
  const engine = engineOf(containers, args);
  if (isPlanned) throw new HostError("The project's files are about to change.");
  const services = await servicesOf(host, engine, args);
  const own = containersOf(containers, args.name).filter((each) => labelOf(each, 'oneoff') !== 'True');
  const serviceOf = (container: Container): string => labelOf(container, 'service') ?? '';
  const flaws = services
    .filter(({ isEnabled }) => isEnabled)
    .map((service) => ({
      name: service.name,
      old: flawOf(
        service,
        own.filter((each) => serviceOf(each) === service.name),
        images,
        args,
      ),
      new: 'up to date',
    }));
  const orphans = [...new Set(own.map(serviceOf))]
    .filter((name) => args.remove_orphans && !services.some((each) => each.name === name))
    .map((name) => ({ name, old: 'no longer in the project', new: null }));
  const state = own
    .map(({ Id, State }) => `${Id} ${State.Status}`)
    .sort()
    .join();
  return { engine, state, flaws: [...flaws, ...orphans].filter(({ old }) => old !== undefined) };
}

async function bringUp(args: Args, host: Host, recreate: boolean): Promise<Verdict> {
  const { engine, state, flaws } = await survey(args, host);
  if (flaws.length === 0 && !recreate) return right('its services are up to date');
  const changes: Changes = recreate
    ? { containers: 'recreated' }
    : Object.fromEntries(flaws.map(({ name, old = null, new: wanted }) => [name, { old, new: wanted }]));
  const what = recreate
    ? 'all its containers'
    : flaws.map(({ name, old = '' }) => `${name} (${old})`).join(', ');
  const flags = [
    ...(args.remove_orphans ? ['--remove-orphans'] : []),
    ...(recreate ? ['--build', '--force-recreate'] : []),
  ];
  const [todo, done] = recreate
    ? [`recreate ${what}`, `recreated ${what}`]
    : [`update ${what}`, `updated ${what}`];
  return change({
    todo,
    done,
    changes,
    coversReaction: state === '',
    operations: [composeUp(engine, args, flags), run('sleep', String((args.init_delay ?? 1000) / 1000))],
    async after(now, results) {
      const next = await survey(args, now);
      const made = next.state === state ? {} : changes;
      const failure = failureOf(results);
      if (failure) return failed(`Could not ${todo}: ${failure}`, made);
      // `up` has the last word on settings, because some versions of Compose print another hash than they store.
      const left = next.flaws.filter(({ old }) => old !== OTHER_SETTINGS);
      if (left.length > 0)
        return failed(
          `Compose ran, but then: ${left.map(({ name, old = '' }) => `${name}: ${old}`).join(', ')}`,
          made,
        );
      return next.state === state ? unchanged('Compose found nothing to change') : succeeded(done, changes);
    },
  });
}

export const composeRunning = defineState({
  name: 'docker_compose.running',
  summary:
    'The services of a Compose project run as its files say. Under `watch` or `listen` they are rebuilt and recreated.',
  example: 'shop:\n  docker_compose.running:\n    - directory: /srv/shop\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: RUNNING,
  owns: ({ name, engine }) => [
    presentThing(KIND, name, { function: 'docker_compose.absent', args: { name, engine } }),
  ],
  check: (args, host) => bringUp(args, host, false),
  react: (args, host) => bringUp(args, host, true),
});

export const composeAbsent = defineState({
  name: 'docker_compose.absent',
  summary:
    'A Compose project has no containers or networks. Its volumes and images stay, and its files are not needed.',
  example: 'old-shop:\n  docker_compose.absent: []\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({ name: projectName, ...engineArgument }),
  owns: ({ name }) => [absentThing(KIND, name)],
  pruning: { takes: ['engine'] },
  async check(args, host) {
    const [containers, networks] = await Promise.all([listContainers(host, args), listNetworks(host, args)]);
    const own = containersOf(containers, args.name);
    // A network stays while a container of another project is in it.
    const unused = networks.items
      .filter(({ labels }) => labels?.includes(`${PROJECT_LABEL}=${args.name}`))
      .map(({ name }) => name)
      .filter((name) =>
        containers.items.every((each) => own.includes(each) || !(name in each.NetworkSettings.Networks)),
      );
    if (own.length + unused.length === 0) return right('there is no such project');
    const engine = engineOf(containers, args);
    // The newest first, so that a service stops before those that it depends on.
    const ordered = own.toSorted((one, other) => Date.parse(other.Created) - Date.parse(one.Created));
    return removal('project', args.name, [
      ...ordered.flatMap((each) => removing(engine, each)),
      ...unused.map((name) => run(engine, 'network', 'rm', name)),
    ]);
  },
});
