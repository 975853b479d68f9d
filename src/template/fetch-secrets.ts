import type { Node } from '../input/node.js';
import { InputError } from '../input/problem.js';
import type { Secrets } from '../secrets/index.js';
import type { Renderer } from './renderer.js';

/**
 * Wraps a renderer so that it fetches every secret in a rendered state file. A secret that cannot be fetched
 * becomes a finding, which fails only the hosts that use it. Otherwise it would throw wherever it was first read.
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

/** Reads the text of every scalar, which fetches the secrets. The length itself is not used. */
function lengthOf(node: Node): number {
  if (node.kind === 'scalar') return node.scalar.text.length;
  const parts = node.kind === 'list' ? node.items : [...node.entries.values()].map((entry) => entry.node);
  return parts.reduce((sum, part) => sum + lengthOf(part), 0);
}
