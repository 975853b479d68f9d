const MANY_HOSTS = 50;

/**
 * Tunes V8's garbage collector to use less memory on a large fleet. Only the CLI calls this, because V8's flags
 * affect the whole process, which the library does not own.
 */
export async function fitHeapTo(hosts: number): Promise<void> {
  if (hosts < MANY_HOSTS) return;
  const { setFlagsFromString } = await import('node:v8');
  // Objects made for the first host are cached for the others and live long. V8 would then allocate every host's
  // objects from the same code in the old generation, where garbage stays longer.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // By default the heap grows to four times its live size before V8 collects it.
  setFlagsFromString('--heap-growing-percent=80');
}
