import { posix } from 'node:path';
import { z } from 'zod';
import { list } from './arguments.js';
import type { Container } from './containers.js';

const tidy = (path: string): string => posix.normalize(path).replace(/(?<!^)\/$/, '');

export const binds = list(
  z
    .string()
    .regex(
      /^(?:\/[^:\0]*|[a-zA-Z\d][\w.-]*):\/[^:\0]*(?::[\w,]+)?$/,
      "must be SOURCE:PATH or SOURCE:PATH:OPTIONS, where SOURCE is an absolute path or a volume's name",
    ),
);

const mount = (source: string, path: string, isReadOnly: boolean): string =>
  `${tidy(source)}:${tidy(path)}${isReadOnly ? ':ro' : ''}`;

/** A bind with the only option that both engines report. */
export function plainBind(bind: string): string {
  const [source = '', path = '', options = ''] = bind.split(':');
  return mount(source, path, options.split(',').includes('ro'));
}

/** A bind's other options, such as `/data:z`. */
export function bindOptions(bind: string): string[] {
  const [, path = '', options = ''] = bind.split(':');
  return options
    .split(',')
    .filter((option) => !['', 'ro', 'rw'].includes(option))
    .map((option) => `${tidy(path)}:${option}`);
}

type Mount = Container['Mounts'][number];

const isAnonymous = ({ Type, Name }: Mount): boolean => Type === 'volume' && /^[\da-f]{64}$/.test(Name);

export const bindsOf = ({ Mounts }: Container, wanted: readonly string[]): string[] =>
  Mounts.filter(({ Type }) => Type === 'bind' || Type === 'volume').flatMap((each) => {
    const bind = mount(each.Name || each.Source, each.Destination, !each.RW);
    return isAnonymous(each) && !wanted.includes(bind) ? [] : [bind];
  });

/**
 * The volumes that a replacement mounts besides its binds and `tmpfs`. It takes over the old container's anonymous
 * volumes, where an image such as postgres keeps its data, unless something else is now mounted there.
 */
export function anonymousVolumes(
  old: Container | undefined,
  wanted: Partial<Record<'binds' | 'tmpfs' | 'volumes', readonly string[]>>,
): string[] {
  const covered = [
    ...(wanted.binds ?? []).map((bind) => bind.split(':')[1]),
    ...(wanted.tmpfs ?? []).map((tmpfs) => tmpfs.split(':')[0]),
  ].map((path = '') => tidy(path));
  const byPath = new Map([
    ...(wanted.volumes ?? []).map((path) => [tidy(path), path] as const),
    ...(old?.Mounts ?? [])
      .filter(isAnonymous)
      .map(({ Name, Destination }) => [tidy(Destination), mount(Name, Destination, false)] as const),
  ]);
  return [...byPath]
    .filter(([path]) => !covered.includes(path))
    .map(([, volume]) => volume)
    .sort();
}
