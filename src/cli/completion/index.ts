import { linesOf } from '../../views/text/quoted.js';
import type { Flags } from '../flags.js';
import { completionsFor, type Completion } from './candidates.js';
import bash from './tssh.bash';
import fish from './tssh.fish';
import zsh from './tssh.zsh';
import { wordsOf } from './words.js';

const SCRIPTS: Readonly<Record<string, string>> = { bash, zsh, fish };

/** The shell's script, or with `line` the answer to that script: an offer a line, or `:files`. */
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

/** bash replaces only what follows the last `=` or `:`, so it is not given the `kept` characters before that. */
function format(shell: string, { value, description }: Completion, kept: number): string {
  if (shell === 'bash') return value.slice(kept);
  if (shell === 'zsh') return value.replaceAll(':', '\\:') + (description ? `:${description}` : '');
  return description ? `${value}\t${description}` : value;
}
