import { formatMode } from '../api/files.js';
import type { Attributes, Operation } from '../api/operation.js';

interface Notation {
  readonly quote: (word: string) => string;
  /** Whether files have a mode and numbered owners. */
  readonly hasAttributes: boolean;
}

/** Builds a platform's `describe`, which gives one line of `tssh plan` for an operation. */
export const describerWith =
  (notation: Notation) =>
  (operation: Operation): string =>
    describe(operation, notation);

function describe(operation: Operation, { quote, hasAttributes }: Notation): string {
  const attributes = (given: Attributes): string[] => (hasAttributes ? attributeWords(given) : []);
  if (operation.kind === 'run') {
    const { command, runAs, cwd } = operation;
    const where = remarks([runAs && `as ${runAs}`, cwd && `in ${cwd}`]);
    return `run${where}: ${operation.label ?? (typeof command === 'string' ? command.trimEnd() : command.map(quote).join(' '))}`;
  }
  const path = quote(operation.path);
  switch (operation.kind) {
    case 'write': {
      const { content, checkCommand } = operation;
      const checked = checkCommand && `checked by ${checkCommand.trim()}`;
      return `write ${path}${remarks([`${content.size} bytes`, ...attributes(operation), checked])}`;
    }
    case 'make-directory':
      return `make directory ${path}${remarks(attributes(operation))}`;
    case 'set-attributes':
      return `set ${attributes(operation).join(', ')} on ${path}`;
    case 'symlink':
      return `link ${path} to ${quote(operation.target)}${remarks(attributes(operation))}`;
    case 'rename':
      return `rename ${path} to ${quote(operation.to)}`;
    case 'remove':
      return `remove ${path}`;
  }
}

const attributeWords = ({ mode, uid, gid }: Attributes): string[] => [
  ...(mode === undefined ? [] : [`mode ${formatMode(mode)}`]),
  ...(uid === undefined ? [] : [`uid ${uid}`]),
  ...(gid === undefined ? [] : [`gid ${gid}`]),
];

function remarks(candidates: readonly (string | undefined)[]): string {
  const given = candidates.filter(Boolean);
  return given.length > 0 ? ` (${given.join(', ')})` : '';
}
