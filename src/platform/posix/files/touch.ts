import type { FileTimes } from '../../api/files.js';
import type { RunCommand } from '../../api/operation.js';

const given = (flag: string, time: number | undefined): string[][] =>
  time === undefined ? [] : [[flag, '-d', new Date(time * 1000).toISOString().replace('.000', '')]];

export const touch = (path: string, { atime, mtime }: FileTimes): RunCommand[] =>
  [[], ...given('-a', atime), ...given('-m', mtime)].map((options) => ({
    kind: 'run',
    command: ['touch', ...options, path],
  }));
