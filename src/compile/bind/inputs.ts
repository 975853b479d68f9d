// For a saved plan: what a step's `prepare` took from the tree. Its result can't tell, since that may hold functions.
import { toJson } from '../../input/value.js';
import type { FolderItem, Preparation, TreeFile } from '../../resources/api/state.js';
import type { DeferredValues } from '../../template/deferred.js';
import type { BoundStep, Input } from '../model/steps.js';

/** Returns a Preparation that notes in `step.taken` each file, var and rendered text that it gives out. */
export function notingInputs(tree: Preparation, step: BoundStep, deferred: DeferredValues): Preparation {
  const taken = (step.taken ??= new Map<unknown, Input>());
  const note = <File extends TreeFile | undefined>(label: string, file: File): File => {
    if (file && !taken.has(file)) taken.set(file, { label, value: file.content });
    return file;
  };
  function noting(item: FolderItem): FolderItem {
    // Of a mode only the owner's x is kept, since the rest follows the umask of the checkout.
    const value = [item.type, item.type === 'symlink' ? item.target : item.mode & 0o100];
    taken.set(item, { label: item.path, value, isForLateBinding: true });
    return item.type === 'file' ? { ...item, read: () => note(item.path, item.read()) } : item;
  }
  const overrides: Pick<Preparation, 'findFile' | 'findFolder' | 'variable' | 'render'> = {
    findFile: (reference) => note(reference, tree.findFile(reference)),
    findFolder: (reference, keepLinks) => tree.findFolder(reference, keepLinks)?.map(noting),
    variable(path, argument) {
      const value = tree.variable(path, argument);
      taken.set(path, { label: path, value: toJson(value) });
      return value;
    },
    async render(file, engine, extra) {
      const before = deferred.operands.length;
      const text = await tree.render(file, engine, extra);
      const { label = '' } = taken.get(file) ?? {};
      // Only a template's output counts, so that editing one of its comments changes no step. But a template that
      // is rendered again with outputs may then give another text, by its conditions and what they are compared to.
      const operands = deferred.operands.slice(before).map((value) => deferred.spell(value));
      taken.set(file, { label, value: null }).set({}, { label, value: text });
      taken.set({}, { label, value: [file.content, operands], isForLateBinding: true });
      return text;
    },
  };
  return Object.assign(Object.create(tree) as Preparation, overrides);
}
