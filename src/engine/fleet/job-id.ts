import { randomBytes } from 'node:crypto';

/** Such as `20261225-103000-4f2a`: in UTC, so that ids sort by time wherever they were made. */
export function newJobId(): string {
  const [date = '', time = ''] = new Date()
    .toISOString()
    .replace(/[-:]|\..*/g, '')
    .split('T');
  return `${date}-${time}-${randomBytes(2).toString('hex')}`;
}
