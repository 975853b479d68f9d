// V8's flags affect the whole process, which the library does not own, so only the CLI sets them. While a flag differs
// from its default, Node compiles its own modules and new threads from source, which is slow.
import { setFlagsFromString } from 'node:v8';

/** V8 complains on stderr about a flag that it lacks, so some are set only where they have been tried. */
const NODE = parseInt(process.versions.node);
const HAS_GROWTH_FACTOR = NODE <= 24;

let isTuning = false;

/** Does nothing unless `startTuning` was called. */
export function setV8Flags(...flags: readonly string[]): void {
  if (isTuning) for (const flag of flags) setFlagsFromString(flag);
}

/**
 * Call it before the CLI is loaded. The young generation then reaches its usual size in one step. Growing by doubling
 * takes so many collections that V8 goes on to a full one, which is a tenth of a short run.
 */
export function startTuning(): void {
  isTuning = true;
  if (HAS_GROWTH_FACTOR) setV8Flags('--semi-space-growth-factor=16');
}

/** Call it once the engine is loaded, and before the plugins' thread starts. */
export function growHeapAsUsual(): void {
  if (HAS_GROWTH_FACTOR) setV8Flags('--semi-space-growth-factor=2');
}

/** Node 20 optimises functions so early that a short run ends before it pays. */
export function optimiseLater(): void {
  if (NODE === 20) setV8Flags('--interrupt-budget=1500000');
}
