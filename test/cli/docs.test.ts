import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { buildProgram, COMMANDS } from '../../src/cli/program.js';
import { checkout } from '../support/index.js';

const page = join(checkout, 'docs/commands.md');
const program = buildProgram({ version: '0', write: () => {}, choose: () => {} });

function reference(command: Command) {
  const rows = command.options.map(({ flags, description }) => `| \`${flags}\` | ${description} |`);
  const examples = COMMANDS.find(({ name }) => name === command.name())?.examples ?? [];
  return [
    rows.length > 0 ? ['| Flag | Meaning |', '| - | - |', ...rows] : [],
    examples.length > 0 ? ['```sh', ...examples.map((example) => example.join('  # ')), '```'] : [],
  ].flatMap((block) => [...block, '']);
}

// `vitest --update` rewrites the generated parts of the page.
test("the page has every command's flags and examples", async () => {
  let text = readFileSync(page, 'utf8');
  for (const command of [program, ...program.commands]) {
    const start = `<!-- generated: ${command.name()} -->`;
    expect(text).toContain(start);
    const section = [start, '', ...reference(command), '<!-- end -->'].join('\n');
    text = text.replace(new RegExp(`${start}[^]*?<!-- end -->`), () => section);
  }
  await expect(await format(text, { ...(await resolveConfig(page)), filepath: page })).toMatchFileSnapshot(
    page,
  );
});
