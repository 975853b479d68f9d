import { ruleOf } from '../resources/platform-rules.js';
import type { StateDefinition } from '../resources/state.js';
import type { MapNode } from '../source/node.js';
import { report, type Pass } from './pass.js';

/** Reports the written arguments that this host's platform can't honour. `bound` holds their values. */
export function checkPlatformFit(
  { name, schema, platforms }: StateDefinition,
  written: MapNode['entries'],
  bound: Readonly<Record<string, unknown>>,
  pass: Pass,
): void {
  const { platform } = pass;
  if (!platform || !platforms.includes(platform)) return;
  for (const [key, { keyAt }] of written) {
    const value = bound[key];
    const flaw =
      value === undefined ? undefined : ruleOf(schema.shape[key])?.flawOn(platform, value as never);
    if (flaw !== undefined) report(pass, { message: `the argument "${key}" of ${name} ${flaw}.`, at: keyAt });
  }
}
