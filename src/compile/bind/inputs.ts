// For a saved plan: what a step's `prepare` took from the tree. Its result can't tell, since that may hold functions.
import { toJson } from '../../input/value.js';
import type { FolderItem, Preparation, TreeFile } from '../../resources/api/state.js';
import type { BoundStep } from '../model/steps.js';

/** Returns a Preparation that notes in `step.taken` each file, var and rendered text that it gives out. */
export function notingInputs(tree: Preparation, step: BoundStep): Preparation {
  const taken = (step.taken = new Map<unknown, [label: string, value: unknown]>());
  const note = <File extends TreeFile | undefined>(label: string, file: File): File => {
    if (file && !taken.has(file)) taken.set(file, [label, file.content]);
    return file;
  };
  // An item's mode is left out, since it follows the umask of the checkout. A function that uses it says so in `owns`.
  const noting = (item: FolderItem): FolderItem =>
    item.type === 'file' ? { ...item, read: () => note(item.path, item.read()) } : item;
  const overrides: Pick<Preparation, 'findFile' | 'findFolder' | 'variable' | 'render'> = {
    findFile: (reference) => note(reference, tree.findFile(reference)),
    findFolder: (reference, keepLinks) => tree.findFolder(reference, keepLinks)?.map(noting),
    variable(path, argument) {
      const value = tree.variable(path, argument);
      taken.set(path, [path, toJson(value)]);
      return value;
    },
    async render(file, engine, extra) {
      const text = await tree.render(file, engine, extra);
      // Only a template's output counts, so that editing one of its comments changes no step.
      const [label = ''] = taken.get(file) ?? [];
      taken.set(file, [label, null]).set({}, [label, text]);
      return text;
    },
  };
  return Object.assign(Object.create(tree) as Preparation, overrides);
}
