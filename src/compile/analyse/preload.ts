import { posix } from 'node:path';
import { InputError } from '../../input/problem.js';
import { loadSalt } from '../load/new-context.js';
import { stateFileAt } from '../load/state-files.js';
import type { CompileInputs } from '../model/context.js';

/**
 * Loads Jinja's code if any file might need it once facts are known, so that no code is loaded while hosts are being
 * changed.
 */
export async function preloadJinja(inputs: CompileInputs): Promise<void> {
  const mentionsJinja = (path: string): boolean => {
    if (['.sls', '.jinja', '.j2'].includes(posix.extname(path).toLowerCase())) return true;
    const file = stateFileAt(path, inputs);
    try {
      return file !== undefined && inputs.tree.readState(file).text.includes('jinja');
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  };
  if (inputs.tree.list().some(mentionsJinja)) await loadSalt(inputs);
}
