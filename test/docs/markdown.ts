import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { expect } from 'vitest';
import { checkout } from '../support/index.js';

export const pagePath = (name: string) => join(checkout, 'docs', name);
export const readPage = (name: string) => readFileSync(pagePath(name), 'utf8');

export const table = (headings: string[], rows: readonly (readonly string[])[]) =>
  [headings, headings.map(() => '-'), ...rows]
    .map(
      (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', ' ')).join(' | ')} |`,
    )
    .join('\n');

/** Replaces what stands between a part's two marks. */
export function withPart(page: string, name: string, blocks: string[]) {
  const start = `<!-- generated: ${name} -->`;
  expect(page).toContain(start);
  return page.replace(new RegExp(`${start}[^]*?<!-- end -->`), () =>
    [start, ...blocks, '<!-- end -->'].join('\n\n'),
  );
}

/** Under `npm run docs` this rewrites the page instead. */
export async function expectPage(name: string, text: string) {
  const path = pagePath(name);
  const formatted = await format(text, {
    ...(await resolveConfig(path)),
    filepath: path,
    embeddedLanguageFormatting: 'off',
  });
  await expect.soft(formatted, `docs/${name} is out of date: run "npm run docs"`).toMatchFileSnapshot(path);
}

/** The examples of a page whose first line names a file, by that name. */
export const filesOn = (name: string): Record<string, string> =>
  Object.fromEntries(
    [...readPage(name).matchAll(/```\w+\n((?:\/\/|#) (\S+\.\w+)\n.*?)```/gs)].map(([, text, path]) => [
      path,
      text,
    ]),
  );
