import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout } from '../support/index.js';

const read = (path: string) => readFileSync(join(checkout, path), 'utf8');
const filesBelow = (folder: string, ending: RegExp) =>
  readdirSync(join(checkout, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => ending.test(name))
    .map((name) => join(folder, name));

const pages = ['README.md', ...filesBelow('docs', /\.md$/)];
const proseOf = (page: string) => read(page).replace(/^```[^]*?^```/gm, '');

/** The anchors that GitHub gives to a page's headings. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** A page's relative links, each as a path from the checkout with an optional `#anchor`. */
const linksOf = (page: string) =>
  [
    ...proseOf(page)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!\w+:)([^)\s]+)\)/g),
  ].map(([, link]) => (link.startsWith('#') ? page + link : join(dirname(page), link)));

function resolves(link: string) {
  const [path, anchor] = link.split('#');
  return existsSync(join(checkout, path)) && (anchor === undefined || anchorsOf(path).includes(anchor));
}

function expectAllToResolve(files: string[], linksIn: (file: string) => string[]) {
  const links = files.flatMap((file) => linksIn(file).map((link) => ({ file, link })));
  expect(links).not.toEqual([]);
  expect(links.filter(({ link }) => !resolves(link))).toEqual([]);
}

test('every relative link and anchor in the README and the manual resolves', () => {
  expectAllToResolve(pages, linksOf);
});

test('every page that the source names exists', () => {
  expectAllToResolve(
    filesBelow('src', /\.(tsx?|sh|ps1)$/),
    (file) => read(file).match(/\bdocs\/[\w/-]+\.md(#[\w-]+)?/g) ?? [],
  );
});

test("the manual's index links to every page, and the functions' index to every function's page", () => {
  const indexes = ['docs/README.md', 'docs/reference/functions/README.md'];
  const linked = indexes.flatMap(linksOf).map((link) => link.split('#')[0]);
  expect(pages.filter((page) => !['README.md', ...indexes, ...linked].includes(page))).toEqual([]);
});
