import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { editLines, withOnly } from '../../files/edit/line-edit.js';
import { defineState } from '../../api/state.js';
import { cannot, right } from '../../api/verdict.js';
import { comparable, isAvailable } from './available.js';

const LANG = /^\s*(?:export\s+)?LANG=["']?([^"'\s]*)/;

const fileOn = ({ facts }: Host): string =>
  facts.os_family === 'Debian' ? '/etc/default/locale' : '/etc/locale.conf';

export const localeSystem = defineState({
  name: 'locale.system',
  summary: "The host's default locale, `LANG`, is this one. It must be available.",
  example: 'C.UTF-8:\n  locale.system: []\n',
  platforms: ['posix'],
  feature: 'linux',
  effects: 'files',
  schema: z.strictObject({
    name: z
      .string()
      .regex(/^[A-Za-z][\w.@-]*$/, 'must be a locale, such as de_DE.UTF-8')
      .describe('The locale.'),
  }),
  owns: ({ name }) => [{ kind: 'setting', key: 'locale', wants: { name }, paths: (host) => [fileOn(host)] }],
  async check({ name }, host) {
    const file = fileOn(host);
    const [available, verdict] = await Promise.all([
      isAvailable(host, name),
      editLines(host, { name: file, ifMissing: 'create' }, (lines) => {
        const old = lines.map((line) => LANG.exec(line)?.[1]).findLast((value) => value !== undefined);
        if (comparable(old ?? '') === comparable(name)) return right(`LANG is ${name}`);
        return {
          lines: withOnly(lines, (line) => LANG.test(line), `LANG=${name}`),
          todo: `set LANG in ${file}`,
          done: `set LANG in ${file}`,
          changes: { LANG: { old: old ?? null, new: name } },
        };
      }),
    ]);
    return available ? verdict : cannot(`The host has no locale ${name}. Add it first, with locale.present.`);
  },
});
