import { linesOf } from '../../views/text/quoted.js';
import type { Flags } from '../flags.js';
import { completionsFor, type Completion } from './candidates.js';
import bash from './tssh.bash';
import fish from './tssh.fish';
import zsh from './tssh.zsh';
import { wordsOf } from './words.js';

const SCRIPTS: Readonly<Record<string, string>> = { bash, zsh, fish };

/**
 * Without `--line`, returns the shell's completion script. That script calls back with `--line`, and then gets one
 * completion a line, or `:files` to have the shell complete file names itself.
 */
export async function completionLines(shell: string, { line, word }: Flags): Promise<string[]> {
  if (line === undefined) return linesOf(SCRIPTS[shell] ?? '');
  const words = wordsOf(line);
  const completions = await completionsFor(words.slice(1));
  if (completions === 'files') return [':files'];
  const current = words.at(-1) ?? '';
  return completions.map((completion) =>
    format(shell, completion, Math.max(0, current.length - (word ?? current).length)),
  );
}

/**
 * Formats a completion for one shell. bash replaces only the text after the last `=` or `:` of a word, so its
 * completions omit the first `kept` characters.
 */
function format(shell: string, { value, description }: Completion, kept: number): string {
  if (shell === 'bash') return value.slice(kept);
  if (shell === 'zsh') return value.replaceAll(':', '\\:') + (description ? `:${description}` : '');
  return description ? `${value}\t${description}` : value;
}
