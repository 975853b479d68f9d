import type { Command } from 'commander';
import { test } from 'vitest';
import { buildProgram, COMMANDS } from '../../../src/cli/program.js';
import { KEYS } from '../../../src/views/live/pages/help.js';
import { expectPage, readPage, table, withPart } from '../markdown.js';

const program = buildProgram({ version: '0', write: () => {}, choose: () => {} });

function reference(command: Command) {
  const rows = command.options
    .filter(({ hidden }) => !hidden)
    .map(({ flags, description }) => [`\`${flags}\``, description]);
  const examples = COMMANDS.find(({ name }) => name === command.name())?.examples ?? [];
  return [
    ...(rows.length > 0 ? [table(['Flag', 'Meaning'], rows)] : []),
    ...(examples.length > 0
      ? [['```sh', ...examples.map((example) => example.join('  # ')), '```'].join('\n')]
      : []),
  ];
}

test("commands.md has every command's flags and examples", async () => {
  const rows = COMMANDS.map(({ name, summary }) => [`[\`${name}\`](#${name})`, summary]);
  let page = withPart(readPage('reference/commands.md'), 'commands', [table(['Command', 'Does'], rows)]);
  for (const { name, summary } of COMMANDS) {
    const start = `<!-- generated: ${name} -->`;
    if (!page.includes(start))
      page = page.replace(
        '\n## Output\n',
        (next) => `\n## ${name}\n\n${summary}.\n\n${start}<!-- end -->\n${next}`,
      );
  }
  for (const command of [program, ...program.commands])
    page = withPart(page, command.name(), reference(command));
  await expectPage('reference/commands.md', page);
});

test('view.md has the keys that the view lists', async () => {
  const rows = KEYS.map(([keys, effect]) => [keys.replace(/\S+/g, '`$&`'), effect]);
  await expectPage(
    'reference/view.md',
    withPart(readPage('reference/view.md'), 'keys', [table(['Keys', 'Do'], rows)]),
  );
});
