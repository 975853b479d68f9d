// V8's flags affect the whole process, which the library does not own, so only the CLI sets them.
import { setFlagsFromString } from 'node:v8';

let areAllowed = false;

export function allowV8Flags(): void {
  areAllowed = true;
}

/** Does nothing unless `allowV8Flags` was called. */
export function setV8Flags(...flags: readonly string[]): void {
  if (areAllowed) for (const flag of flags) setFlagsFromString(flag);
}

/**
 * Node 20 optimises functions so early that a short run ends before it pays. Later versions lack the flag. Once a flag
 * has changed, Node compiles its own modules and new threads from source, so call this after the plugins are loaded.
 */
export function optimiseLater(): void {
  if (process.version.startsWith('v20.')) setV8Flags('--interrupt-budget=1500000');
}
