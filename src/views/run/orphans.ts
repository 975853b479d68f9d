import type { Orphan } from '../../engine/events/events.js';
import { dim, toned, type Line } from '../text/line.js';
import { count } from '../text/units.js';

/** A folder that left the tree may hold thousands. The JSON has them all. */
const MOST_SHOWN = 100;

export const orphanCount = (orphans: readonly Orphan[] = []): Line =>
  orphans.length > 0 ? [dim(' · '), toned('magenta', count(orphans.length, 'orphan'))] : [];

function orphanLine({ function: called, name, sls, created, thing = name, kept }: Orphan): Line {
  const remark = kept === undefined ? (created ? 'tssh created it' : 'tssh found it there') : `kept: ${kept}`;
  return [
    toned('magenta', 'orphan: '),
    toned('cyan', called),
    ' ',
    thing,
    dim(` (was in ${sls}; ${remark})`),
  ];
}

export function orphanLines(orphans: readonly Orphan[] = []): Line[] {
  const more = orphans.length - MOST_SHOWN;
  return [
    ...orphans.slice(0, MOST_SHOWN).map(orphanLine),
    ...(more > 0 ? [[dim(`and ${count(more, 'more orphan')}, which --json lists`)]] : []),
  ];
}
