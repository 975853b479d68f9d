import { valueOf } from '../../input/node.js';
import { InputError } from '../../input/problem.js';
import { textsIn } from '../../input/value.js';
import { ArgumentError } from '../../resources/api/state.js';
import type { CompileContext } from '../model/context.js';
import type { BoundStep } from '../model/steps.js';
import { preparationFor } from './preparation.js';

/**
 * A step is not prepared until its turn if a required argument waits for an output. A saved plan must cover its
 * sources all the same, so this takes them in the place of `prepare`. Mistakes in them are reported at that turn.
 */
export async function noteSourcesOf(step: BoundStep, context: CompileContext): Promise<void> {
  const written = (key: string): string[] => {
    const argument = step.raw.args.get(key);
    return argument ? textsIn(valueOf(argument.node)) : [];
  };
  const open = { ...step, validated: { ...step.validated, partial: { hasSource: true } } };
  const tree = preparationFor(open, { ...context, findings: [], warnings: [] });
  for (const reference of ['source', 'sources', 'source_hash'].flatMap(written)) {
    try {
      const items = tree.findFolder(reference, false) ?? [];
      const files = items.map((item) => (item.type === 'file' ? item.read() : undefined));
      for (const file of files.length > 0 ? files : [tree.findFile(reference)]) {
        const engine = file && (written('template')[0] ?? tree.engineFor(file));
        if (engine) await tree.render(file, engine);
      }
    } catch (error) {
      if (!(error instanceof ArgumentError || error instanceof InputError)) throw error;
    }
  }
  step.taken = open.taken;
}
