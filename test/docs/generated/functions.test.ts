import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  describeFunctions,
  moduleOf,
  type FunctionReference,
} from '../../../src/project/authoring/reference.js';
import { builtinStates } from '../../../src/resources/index.js';
import { defaultInWords, EFFECTS_IN_WORDS } from '../../../src/views/commands/reference.js';
import { expectPage, pagePath, table } from '../markdown.js';

const functions = describeFunctions(builtinStates);
const modules = [...new Set(functions.map(({ name }) => moduleOf(name)))];
const NOTICE = '<!-- Made by `npm run docs` from the schemas in src/resources/. -->';

const overview = (listed: FunctionReference[], page: (name: string) => string) =>
  table(
    ['Function', 'Platforms', 'Summary'],
    listed.map(({ name, platforms, summary }) => [
      `[\`${name}\`](${page(name)}#${name.replace('.', '')})`,
      platforms.join(', '),
      summary,
    ]),
  );

const section = (reference: FunctionReference) => [
  `## ${reference.name}`,
  reference.summary,
  `Platforms: ${reference.platforms.join(', ')}. Effects: ${EFFECTS_IN_WORDS[reference.effects]}.${reference.reacts ? ' It reacts to `watch` and `listen`.' : ''}`,
  // An example is a template, which a formatter would take for YAML.
  `<!-- prettier-ignore -->\n\`\`\`yaml\n${reference.example?.trim()}\n\`\`\``,
  table(
    ['Argument', 'Type', 'Default', 'Meaning'],
    reference.arguments.map((each) => [
      `\`${each.name}\``,
      each.type,
      defaultInWords(each),
      each.description,
    ]),
  ),
];

test('there is a current page for each module, an index, and no other', async () => {
  for (const module of modules) {
    const own = functions.filter(({ name }) => moduleOf(name) === module);
    const blocks = [
      `# ${module}`,
      NOTICE,
      ...(own.length > 2 ? [overview(own, () => '')] : []),
      ...own.flatMap(section),
    ];
    await expectPage(`reference/functions/${module}.md`, blocks.join('\n\n'));
  }
  const index = [
    '# State functions',
    NOTICE,
    '`tssh doc FUNCTION` prints the same. Every function also takes the requisites and guards of [States](../states.md), and [Plugins](../../guides/plugins.md) add functions of your own.',
    'Each function lists its [effects](../plugins.md#effects), which decide whether its steps can be batched, reverted and rolled back.',
    overview(functions, (name) => `${moduleOf(name)}.md`),
  ];
  await expectPage('reference/functions/README.md', index.join('\n\n'));
  const strays = readdirSync(pagePath('reference/functions')).filter(
    (name) => !['README', ...modules].includes(name.replace(/\.md$/, '')),
  );
  expect(strays).toEqual([]);
});
