import { setV8Flags } from './v8-flags.js';

const MANY_HOSTS = 50;

/** Tunes V8's garbage collector to use less memory on a large fleet. */
export function fitHeapTo(hosts: number): void {
  if (hosts < MANY_HOSTS) return;
  setV8Flags(
    // Objects made for the first host are cached for the others and live long. V8 would then allocate every host's
    // objects from the same code in the old generation, where garbage stays longer.
    '--no-allocation-site-pretenuring',
    // By default the heap grows to four times its live size before V8 collects it.
    '--heap-growing-percent=80',
  );
}
