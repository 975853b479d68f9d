import { z } from 'zod';
import { oneLine } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { right } from '../../api/verdict.js';
import { editCrontab, keyIn, user } from './crontab.js';
import { firstMark, saltsPart } from './entries.js';

const name = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable')
  .describe('The variable.');

const unquoted = (value: string): string => value.trim().replace(/^(["'])(.*)\1$/, '$2');

/** The lines that set `variable`. Lines above Salt's header belong to the user, and are ignored. */
function settingsOf(lines: readonly string[], variable: string): { at: number; value: string }[] {
  const from = saltsPart(lines) ?? 0;
  return lines.flatMap((line, at) => {
    const [, key, value = ''] = /^\s*(\w+)\s*=(.*)$/.exec(line) ?? [];
    return at >= from && key === variable ? [{ at, value: unquoted(value) }] : [];
  });
}

export const cronEnvPresent = defineState({
  name: 'cron.env_present',
  summary:
    "A user's crontab sets a variable. A new one goes above the marked jobs, so that it holds for them.",
  example: 'MAILTO:\n  cron.env_present:\n    - value: ops@example.org\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({ name, value: oneLine.default('').describe('Its value.'), user }),
  owns: ({ name, user, value }) => [
    presentThing(
      'cron variable',
      keyIn(name, user),
      { function: 'cron.env_absent', args: { name, user } },
      { value: unquoted(value) },
    ),
  ],
  check: (args, host) =>
    editCrontab(host, args, (lines) => {
      const settings = settingsOf(lines, args.name);
      const wrong = settings.filter(({ value }) => value !== unquoted(args.value));
      if (settings.length > 0 && wrong.length === 0) return right('it is set');
      const line = `${args.name}=${args.value || '""'}`;
      // A setting holds for all the jobs below it, so the first one is enough.
      const place =
        settings[0]?.at ?? saltsPart(lines) ?? (firstMark(lines) < 0 ? lines.length : firstMark(lines));
      return {
        lines: lines.filter((_, index) => !settings.some(({ at }) => at === index)).toSpliced(place, 0, line),
        todo: `set ${args.name}`,
        done: `set ${args.name}`,
        changes: { [args.name]: { old: wrong[0]?.value ?? null, new: args.value } },
      };
    }),
});

export const cronEnvAbsent = defineState({
  name: 'cron.env_absent',
  summary: "A user's crontab does not set a variable.",
  example: 'MAILTO:\n  cron.env_absent: []\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({ name, user }),
  pruning: { takes: ['user'] },
  owns: ({ name, user }) => [absentThing('cron variable', keyIn(name, user))],
  check: (args, host) =>
    editCrontab(host, { user: args.user, removes: true }, (lines) => {
      const settings = settingsOf(lines, args.name);
      if (!settings[0]) return right('it is not set');
      return {
        lines: lines.filter((_, index) => !settings.some(({ at }) => at === index)),
        todo: `remove ${args.name}`,
        done: `removed ${args.name}`,
        changes: { [args.name]: { old: settings[0].value, new: null } },
      };
    }),
});
