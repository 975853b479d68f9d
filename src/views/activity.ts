import type { Activity } from '../platform/session/activity.js';
import { toned, type Line } from './text/line.js';
import { size } from './text/units.js';

/** Describes what a host is busy with, as in `uploading 40% of 12.0 MB: /srv/app.tar`. */
export function activityLine({ kind, detail, progress }: Activity): Line {
  const share = progress?.total ? Math.floor((100 * progress.done) / progress.total) : 100;
  const amount = progress ? ` ${share}% of ${size(progress.total)}` : '';
  const word = toned(kind === 'uploading' ? 'cyan' : 'magenta', kind + amount);
  return detail === '' ? [word] : [word, /^(?:for|on|until) /.test(detail) ? ' ' : ': ', detail];
}
