import type { liveView } from './view.js';

// Ink and React read these once, as they load. With CI set Ink would draw nothing, even on a terminal, and
// with DEV set it would look for a debugger.
const WHILE_LOADING = {
  CI: undefined,
  CONTINUOUS_INTEGRATION: undefined,
  DEV: undefined,
  NODE_ENV: 'production',
};

/** Ink is slow to load, so only a run on a terminal pays for it. */
export async function loadLiveView(): Promise<typeof liveView> {
  const before = Object.fromEntries(Object.keys(WHILE_LOADING).map((name) => [name, process.env[name]]));
  setVariables(WHILE_LOADING);
  try {
    return (await import('./view.js')).liveView;
  } finally {
    setVariables(before);
  }
}

function setVariables(variables: NodeJS.ProcessEnv): void {
  for (const [name, value] of Object.entries(variables)) {
    if (value === undefined) Reflect.deleteProperty(process.env, name);
    else process.env[name] = value;
  }
}
