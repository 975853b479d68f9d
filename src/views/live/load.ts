import type { liveView } from './view.js';

// Ink reads these as it loads. With CI set it would draw nothing, even on a terminal, and with DEV set it
// would look for a debugger.
const HIDDEN_FROM_INK = ['CI', 'CONTINUOUS_INTEGRATION', 'DEV'];

/** Ink is slow to load, so only a run on a terminal pays for it. */
export async function loadLiveView(): Promise<typeof liveView> {
  const hidden = Object.entries(process.env).filter(([name]) => HIDDEN_FROM_INK.includes(name));
  for (const [name] of hidden) Reflect.deleteProperty(process.env, name);
  try {
    return (await import('./view.js')).liveView;
  } finally {
    Object.assign(process.env, Object.fromEntries(hidden));
  }
}
