/** More writes than this are let through, to garble the screen rather than fill the memory. */
const MAX_DEFERRED_WRITES = 10_000;

/** Keeps what is written to stderr, such as a warning or a plugin's log, until the result is called. */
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
