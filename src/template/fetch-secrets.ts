import type { Node } from '../input/node.js';
import { InputError } from '../input/problem.js';
import type { Secrets } from '../secrets/index.js';
import type { Renderer } from './renderer.js';

/**
 * Fetches the secrets that a state file ends up with. One that is missing is then a finding, which only counts
 * against the hosts that take its branch, and not an exception from wherever it is first read.
 */
export function fetchingSecrets(renderer: Renderer, secrets: Secrets | undefined): Renderer {
  return {
    ...renderer,
    async renderData(file, scope) {
      const rendered = await renderer.renderData(file, scope);
      try {
        if (rendered.output && secrets?.areAny) lengthOf(rendered.output);
        return rendered;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        return { findings: [...rendered.findings, ...error.problems] };
      }
    },
  };
}

/** Reads every text. */
function lengthOf(node: Node): number {
  if (node.kind === 'scalar') return node.scalar.text.length;
  const parts = node.kind === 'list' ? node.items : [...node.entries.values()].map((entry) => entry.node);
  return parts.reduce((sum, part) => sum + lengthOf(part), 0);
}
