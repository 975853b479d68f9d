import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { startDemo } from '../../src/demo/index.js';
import { afterThisFile, checkout, makeFolder, makeProject } from '../support/index.js';

/** A project of these states, whose hosts are the demo's three SSH servers. */
export async function projectOnDemoServers(states: Record<string, string>) {
  const demo = await startDemo(checkout);
  afterThisFile(() => demo.stop({}));
  const project = makeProject({ 'states/top.yaml': "'*': []\n", ...states });
  return { ...project, inventory: ['--inventory', join(demo.dir, 'inventory')] };
}

/** A state whose first step waits until the test lets it go. */
export const GATED_STATE = `
wait:
  cmd.run:
    name: touch {{host.name}}.in; while [ -e closed ]; do sleep 0.1; done; touch {{host.name}}.out
    cwd: '{{vars.gate}}'
after:
  cmd.run: { name: 'touch {{host.name}}.after', cwd: '{{vars.gate}}' }
`;

export function makeGate() {
  const dir = makeFolder({ closed: '' });
  const has = (name: string) => existsSync(join(dir, name));
  return {
    flags: ['--state', 'gated', '--var', `gate=${dir}`],
    has,
    reached: (name: string) => expect.poll(() => has(name)).toBe(true),
    open: () => rmSync(join(dir, 'closed')),
  };
}
