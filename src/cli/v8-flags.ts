// V8's flags affect the whole process, which the library does not own, so only the CLI sets them.
let areAllowed = false;

/** A run that saves its bytecode must not call this: V8 would reject that bytecode at the next start. */
export function allowV8Flags(): void {
  areAllowed = true;
}

export async function setV8Flags(...flags: readonly string[]): Promise<void> {
  if (!areAllowed) return;
  const { setFlagsFromString } = await import('node:v8');
  for (const flag of flags) setFlagsFromString(flag);
}

/**
 * Tunes V8 for a process that mostly ends within a second. Node compiles its own modules from source once a flag has
 * changed, so call this after the engine and the plugins are loaded.
 */
export const tuneForShortRun = (): Promise<void> =>
  setV8Flags(
    // The young generation reaches its usual size in one step, and not through collections at each smaller size.
    '--semi-space-growth-factor=16',
    // Node 20 optimises functions so early that the run ends before that pays. Later versions lack the flag.
    ...(process.version.startsWith('v20.') ? ['--interrupt-budget=1500000'] : []),
  );
