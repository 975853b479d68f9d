import type { HostFetch } from '../../engine/commands/fetch/index.js';
import { pingLines } from './ping.js';
import type { Line } from '../text/line.js';
import { count, size } from '../text/units.js';

const SKIPPED_SHOWN = 5;

export function fetchLines(hosts: Readonly<Record<string, HostFetch>>): Line[] {
  const commented = Object.entries(hosts).map(
    ([name, host]) => [name, { ...host, comment: commentOn(host) }] as const,
  );
  return pingLines(Object.fromEntries(commented));
}

function commentOn({ files, skipped }: HostFetch): string {
  const copied = files.filter(({ changed }) => changed);
  const same = files.length - copied.length;
  const bytes = copied.reduce((sum, file) => sum + file.bytes, 0);
  const more = skipped.length - SKIPPED_SHOWN;
  return [
    `copied ${count(copied.length, 'file')} (${size(bytes)})${same > 0 ? `, ${same} already here` : ''}`,
    ...skipped
      .slice(0, SKIPPED_SHOWN)
      .map(
        ({ path, type }) =>
          `skipped the ${type === 'symlink' ? type : 'special file'} ${JSON.stringify(path)}`,
      ),
    ...(more > 0 ? [`skipped ${more} more, which --json lists`] : []),
  ].join('\n');
}
