import type { RunCommand } from '../../api/operation.js';
import { stripComments } from '../../shell/strip-comments.js';
import { quote, quoteAll } from '../quote.js';
import remove from './remove.sh';

/** The shell functions that remove a tree, for the library and for commands that remove one themselves. */
export const REMOVING = stripComments(remove);

/**
 * For a program that removes `directory` and would cross mounts: the command first makes sure that there are none. With
 * `onlyInside`, the directory may be a mount point itself.
 */
export function sparingMounts(run: RunCommand, directory: string, onlyInside = false): RunCommand {
  const text = typeof run.command === 'string' ? run.command : quoteAll(run.command);
  const refusal = `tssh_refuse_mounts ${quote(directory)}${onlyInside ? ' inside' : ''} >&2 || exit`;
  return { label: text, ...run, command: `${REMOVING}\n${refusal}\n${text}` };
}
