import { Option } from 'commander';
import type { CommandDefinition } from '../command.js';
import { EXIT } from '../result.js';

export const completionCommand: CommandDefinition = {
  name: 'completion',
  summary: 'Print a script with which a shell completes commands, hosts and states',
  targets: 'none',
  operands: [['<shell>', 'the shell', ['bash', 'zsh', 'fish']]],
  // The completion scripts call tssh with these hidden flags. `--line` is the command line up to the cursor, and
  // `--word` is the part of it that bash will replace.
  options: [new Option('--line <text>').hideHelp(), new Option('--word <text>').hideHelp()],
  examples: [
    ['tssh completion bash', 'in ~/.bashrc: eval "$(tssh completion bash)"'],
    ['tssh completion zsh', 'in ~/.zshrc, after compinit: eval "$(tssh completion zsh)"'],
    ['tssh completion fish', 'in config.fish: tssh completion fish | source'],
  ],
  async run({ targets: [shell = ''], flags, show }) {
    const { completionLines } = await import('../completion/index.js');
    const lines = await completionLines(shell, flags);
    show(lines.map((line) => [line]));
    const document = { version: 1 as const, error: null, text: lines.join('\n') };
    return { document, exitCode: EXIT.ok };
  },
};
