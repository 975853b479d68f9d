import { formatMode } from '../files.js';
import type { Attributes, Operation } from '../operation.js';
import { quote, quoteAll } from './quote.js';

export function describe(operation: Operation): string {
  if (operation.kind === 'run') {
    const { command, runAs, cwd } = operation;
    const setting = remarks([runAs && `as ${runAs}`, cwd && `in ${cwd}`]);
    return `run${setting}: ${operation.label ?? (typeof command === 'string' ? command.trimEnd() : quoteAll(command))}`;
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

const attributes = ({ mode, uid, gid }: Attributes): string[] => [
  ...(mode === undefined ? [] : [`mode ${formatMode(mode)}`]),
  ...(uid === undefined ? [] : [`uid ${uid}`]),
  ...(gid === undefined ? [] : [`gid ${gid}`]),
];

function remarks(candidates: readonly (string | undefined)[]): string {
  const given = candidates.filter(Boolean);
  return given.length > 0 ? ` (${given.join(', ')})` : '';
}
