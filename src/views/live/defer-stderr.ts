/** Writes past this number go straight to the terminal. A garbled screen is better than running out of memory. */
const MAX_DEFERRED_WRITES = 10_000;

/**
 * Buffers writes to stderr, such as warnings and plugins' logs, so that they do not garble the live view. Returns
 * a function that prints them and ends the buffering.
 */
export function deferStderr(): () => void {
  const { stderr } = process;
  if (!stderr.isTTY) return () => undefined;
  const write = stderr.write.bind(stderr) as (...args: unknown[]) => boolean;
  const deferred: unknown[][] = [];
  stderr.write = (...args: unknown[]) =>
    deferred.length < MAX_DEFERRED_WRITES ? deferred.push(args) > 0 : write(...args);
  return () => {
    Reflect.deleteProperty(stderr, 'write');
    for (const args of deferred) write(...args);
  };
}
