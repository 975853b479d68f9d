import type { StateDefinition } from '../../api/state.js';
import { pkgHeld, pkgUnheld } from './held.js';
import { pkgInstalled, pkgLatest } from './installed.js';
import { pkgPurged, pkgRemoved } from './removed.js';
import { pkgUptodate } from './uptodate.js';

export const states: readonly StateDefinition[] = [
  pkgHeld,
  pkgInstalled,
  pkgLatest,
  pkgPurged,
  pkgRemoved,
  pkgUnheld,
  pkgUptodate,
];
