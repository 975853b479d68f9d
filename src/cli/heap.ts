const MANY_HOSTS = 50;

/** Keeps a large fleet's heap small. It is for the CLI alone, since it changes the whole process. */
export async function fitHeapTo(hosts: number): Promise<void> {
  if (hosts < MANY_HOSTS) return;
  const { setFlagsFromString } = await import('node:v8');
  // What is made for the first host is kept for the others, and V8 would conclude that theirs lasts too.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Otherwise the heap grows to four times what is in use before it is collected.
  setFlagsFromString('--heap-growing-percent=80');
}
