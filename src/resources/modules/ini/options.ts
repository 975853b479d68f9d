import { z } from 'zod';
import { lineAsTyped } from '../../files/edit/lines.js';
import { editArguments, editedFile, editor, editStep } from '../../files/edit/step.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { pathKey, type Thing } from '../../api/things.js';
import { TOP, withOption, withoutOptions, withSection } from './document.js';

const separator = lineAsTyped.min(1).default('=').describe('What stands between an option and its value.');
const label = lineAsTyped.min(1);
const options = z.record(label, lineAsTyped);

function refuseOddKey(key: string, between: string): void {
  const sign = between.trim();
  if (key === key.trim() && !/^[#;[]/.test(key) && !(sign ? key.includes(sign) : /\s/.test(key))) return;
  throw new ArgumentError('sections', `"${key}" cannot name an option: it would be read as something else.`);
}

/** The option `key` of a section. Without `value`, it is wanted absent. */
const optionOf = (file: string, section: string, key: string, value?: string): Thing => ({
  kind: 'option',
  key: `${section === TOP ? '' : `[${section.trim()}] `}${key} in ${pathKey(file)}`,
  wants: { set: value !== undefined, value: value?.trim() },
});

const keysIn = (named: string | readonly string[] | Readonly<Record<string, string>>): readonly string[] =>
  typeof named === 'string' ? [named] : Array.isArray(named) ? (named as string[]) : Object.keys(named);

export const iniOptionsPresent = defineState({
  name: 'ini.options_present',
  summary: 'Options of an INI file have these values. Comments, order and spacing stay.',
  example:
    '/etc/php/php.ini:\n  ini.options_present:\n    - sections:\n        PHP: { memory_limit: 256M, expose_php: Off }\n',
  schema: z.strictObject({
    name: editedFile.describe('The file. A missing one is created.'),
    sections: z
      .record(label, z.union([lineAsTyped, options]))
      .describe('Sections with their options. A plain value is an option above the first section.'),
    separator,
    strict: z.boolean().default(false).describe('Remove the other options of these sections.'),
    ...editArguments,
  }),
  prepare(args, tree) {
    const entries = Object.entries(args.sections);
    const top = entries.flatMap(([key, value]): [string, string][] =>
      typeof value === 'string' ? [[key, value]] : [],
    );
    const sections = new Map(top.length > 0 ? [[TOP, new Map(top)]] : []);
    for (const [name, value] of entries)
      if (typeof value !== 'string') sections.set(name.trim(), new Map(Object.entries(value)));
    for (const wanted of sections.values())
      for (const key of wanted.keys()) refuseOddKey(key, args.separator);

    return editStep(
      { ...args, ifMissing: 'create' },
      tree,
      () => (original) => {
        let text = original;
        for (const [section, wanted] of sections) {
          text = withSection(text, section, args.separator);
          for (const [key, value] of wanted)
            text = withOption(text, section, key, value.trim(), args.separator);
          if (args.strict) text = withoutOptions(text, section, (key) => !wanted.has(key), args.separator);
        }
        return text;
      },
      () =>
        [...sections].flatMap(([section, wanted]) =>
          [...wanted].map(([key, value]) => optionOf(args.name, section, key, value)),
        ),
    );
  },
  ...editor,
});

export const iniOptionsAbsent = defineState({
  name: 'ini.options_absent',
  summary: 'An INI file does not have these options.',
  example: '/etc/mysql/my.cnf:\n  ini.options_absent:\n    - sections:\n        mysqld: [skip-networking]\n',
  schema: z.strictObject({
    name: editedFile.describe('The file. A missing one stays missing.'),
    sections: z
      .record(label, z.union([z.array(label), options, lineAsTyped]))
      .describe('Sections with lists of options. A name with no list is an option above the first section.'),
    separator,
    ...editArguments,
  }),
  prepare: (args, tree) =>
    editStep(
      { ...args, ifMissing: 'ignore' },
      tree,
      () => (original) =>
        Object.entries(args.sections).reduce((text, [name, named]) => {
          const keys = keysIn(named);
          const rest = withoutOptions(text, name, (key) => keys.includes(key), args.separator);
          return typeof named === 'string'
            ? withoutOptions(rest, TOP, (key) => key === name, args.separator)
            : rest;
        }, original),
      () =>
        Object.entries(args.sections).flatMap(([name, named]) => [
          ...keysIn(named).map((key) => optionOf(args.name, name, key)),
          ...(typeof named === 'string' ? [optionOf(args.name, TOP, name)] : []),
        ]),
    ),
  ...editor,
});
