import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { editLines, combineVerdicts, withOnly } from '../../files/edit/line-edit.js';
import { defineState } from '../../api/state.js';
import { editedPath } from '../../api/things.js';
import { cannot, change, right, type Verdict } from '../../api/verdict.js';
import { comparable, isAvailable } from './available.js';

const SOURCES = '/usr/share/i18n';
const LOCALE_GEN = '/etc/locale.gen';

/** The name and character set that glibc's own list gives a locale. */
async function supported(host: Host, name: string): Promise<string[] | undefined> {
  const list = Buffer.from((await host.read(`${SOURCES}/SUPPORTED`)) ?? []).toString();
  const rows = list.split('\n').map((row) => row.split(' '));
  return rows.find(([first = '']) => comparable(first) === comparable(name));
}

/** Lists the locale in /etc/locale.gen, because an upgrade of the C library deletes the locales that are not there. */
const listed = (host: Host, entry: string): Promise<Verdict> =>
  editLines(host, { name: LOCALE_GEN, ifMissing: 'ignore' }, (lines) =>
    lines.some((line) => line.trim() === entry)
      ? right('it is listed')
      : {
          lines: withOnly(lines, (line) => line.replace(/^#/, '').trim() === entry, entry),
          todo: 'list it in /etc/locale.gen',
          done: 'listed it in /etc/locale.gen',
          changes: {},
        },
  );

export const localePresent = defineState({
  name: 'locale.present',
  summary: 'A locale is available, generated if need be.',
  example: 'de_DE.UTF-8:\n  locale.present: []\n',
  platforms: ['posix'],
  feature: 'linux',
  effects: 'files-and-commands',
  schema: z.strictObject({
    name: z
      .string()
      .regex(/^[A-Za-z][\w.@-]*(?: \w[\w.-]*)?$/, 'must be a locale, such as de_DE.UTF-8')
      .describe('The locale, with or without a space and its character set.'),
  }),
  owns: () => [editedPath(LOCALE_GEN)],
  async check(args, host) {
    const [given = '', givenCharset] = args.name.split(' ');
    if (await isAvailable(host, given)) return right('it is available');
    const input = given.replace(/\.[^@]+/, '');
    const [hasSource, row] = await Promise.all([
      host.exists(`${SOURCES}/locales/${input}`),
      supported(host, given),
    ]);
    if (!hasSource) {
      return cannot(
        `The host has no definition of ${input} in ${SOURCES}/locales. ` +
          'Check the name, or install locales (glibc-locale-source on Red Hat) in an earlier step.',
      );
    }
    const name = row?.[0] ?? given;
    const charset =
      givenCharset ?? row?.[1] ?? /\.([^@]+)/.exec(name)?.[1]?.replace(/^utf8$/i, 'UTF-8') ?? 'UTF-8';
    const generating = change({
      todo: 'generate it',
      done: 'generated it',
      changes: { locale: { old: null, new: name } },
      // localedef exits with 1 for warnings. The second check confirms that the locale exists.
      operations: [
        { kind: 'run', command: ['localedef', '-c', '-i', input, '-f', charset, name], succeedsWith: [0, 1] },
      ],
    });
    return combineVerdicts('it is available', generating, await listed(host, `${name} ${charset}`));
  },
});
