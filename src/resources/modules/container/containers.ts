import { z } from 'zod';
import type { RunCommand } from '../../../platform/api/operation.js';
import { count, flag, imageId, lister, orElse, run, text, textMap, texts } from './engine.js';
import type { Engine, Listing } from './engine.js';

const record = <Value>(shape: z.ZodType<Value>): z.ZodType<Record<string, Value>> =>
  orElse(z.record(z.string(), shape), {});

const CONTAINER = z.object({
  Id: z.string(),
  /** Docker puts a slash before the name. */
  Name: z.string().transform((name) => name.replace(/^\//, '')),
  Image: imageId,
  Created: z.string(),
  State: z.object({ Status: z.string(), ExitCode: count }),
  Mounts: orElse(
    z.array(z.object({ Type: text, Name: text, Source: text, Destination: text, RW: flag })),
    [],
  ),
  /** Loose, like `HostConfig`, because each setting in settings.ts names its own field. */
  Config: z.looseObject({
    Image: text,
    /** podman 4 joins the words with spaces. */
    Entrypoint: orElse(z.union([z.string(), z.array(z.string())]), []),
    Cmd: texts,
    Env: texts,
    Labels: textMap,
  }),
  HostConfig: z.looseObject({
    AutoRemove: flag,
    NetworkMode: text,
    PortBindings: record(orElse(z.array(z.object({ HostIp: text, HostPort: text })), [])),
    RestartPolicy: z.object({ Name: text, MaximumRetryCount: count }),
    LogConfig: z.object({ Type: text, Config: textMap }),
    Ulimits: orElse(z.array(z.object({ Name: text, Soft: count, Hard: count })), []),
    Devices: orElse(z.array(z.object({ PathOnHost: text, PathInContainer: text })), []),
    Tmpfs: textMap,
    Binds: texts,
  }),
  NetworkSettings: z.object({
    Networks: record(z.object({ Aliases: texts, IPAddress: text, GlobalIPv6Address: text })),
  }),
});
export type Container = z.output<typeof CONTAINER>;

export const listContainers = lister('container', CONTAINER);

export const findContainer = ({ items }: Listing<Container>, name: string): Container | undefined =>
  items.find(({ Name }) => Name === name);

/** Whether it has processes, or is about to have them again. */
export const isActive = ({ State }: Container): boolean =>
  ['running', 'restarting', 'paused', 'stopping'].includes(State.Status);

export const namesOf = (containers: readonly Container[]): string =>
  containers
    .map(({ Name }) => Name)
    .sort()
    .join(', ');

/** Docker has renamed the long form of `-t`. */
export const stopOptions = (seconds: number | undefined): string[] =>
  seconds === undefined ? [] : [`-t${seconds}`];

/** podman cannot stop a paused container. */
export const stopping = (engine: Engine, container: Container, seconds?: number): RunCommand[] => [
  ...(container.State.Status === 'paused' ? [run(engine, 'unpause', container.Name)] : []),
  ...(isActive(container) ? [run(engine, 'stop', ...stopOptions(seconds), container.Name)] : []),
];

/** Stops and removes a container, and leaves its volumes. */
export const removing = (engine: Engine, container: Container): RunCommand[] => [
  ...stopping(engine, container),
  // A container that removes itself may be gone by now, or be in the middle of that.
  { ...run(engine, 'rm', container.Name), ...(container.HostConfig.AutoRemove && { succeedsWith: 'any' }) },
];
