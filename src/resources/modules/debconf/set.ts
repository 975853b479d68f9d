import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { defineState } from '../../api/state.js';
import { cannot, change, right } from '../../api/verdict.js';

const TYPES = [
  'string',
  'password',
  'boolean',
  'select',
  'multiselect',
  'note',
  'text',
  'title',
  'error',
] as const;

// These files are read directly, because debconf's own tools start Perl, take its lock and omit passwords.
const DATABASES = ['/var/cache/debconf/config.dat', '/var/cache/debconf/passwords.dat'];

const word = z.string().regex(/^\w[\w.+/:@-]*$/, 'must be one word');
// debconf-set-selections would join the next line to one that ends in a backslash.
const line = z
  .string()
  .trim()
  .regex(/^\P{Cc}*(?<!\\)$/u, 'must be one line, and not end in a backslash');

const answer = z
  .strictObject({ type: z.enum(TYPES), value: z.union([line, z.array(line)]).default('') })
  .transform(({ type, value }) => {
    const text = [value].flat().join(', ');
    return {
      type,
      value:
        type === 'boolean'
          ? text
              .replace(/^(?:yes|on|1)$/i, 'true')
              .replace(/^(?:no|off|0)$/i, 'false')
              .toLowerCase()
          : text,
    };
  })
  .refine(
    ({ type, value }) => type !== 'boolean' || value === 'true' || value === 'false',
    'must have the value true or false',
  );

export const debconfSet = defineState({
  name: 'debconf.set',
  summary: "A Debian package's questions have these answers, for when it is installed or configured.",
  example:
    'postfix:\n  debconf.set:\n    - data:\n        postfix/mailname: { type: string, value: example.org }\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: word.describe('The package that asks.'),
    data: z.record(word, answer).describe('By question, its `type` and `value`.'),
  }),
  owns: ({ data }) =>
    Object.entries(data).map(([key, { value }]) => ({ kind: 'debconf question', key, wants: { value } })),
  async check({ name, data }, host) {
    const hasPassword = Object.values(data).some(({ type }) => type === 'password');
    const [hasTool, answers] = await Promise.all([
      host.hasProgram('debconf-set-selections'),
      answersOn(host, hasPassword),
    ]);
    if (!hasTool) return cannot('The host has no debconf-set-selections. Install the package debconf.');
    const wrong = Object.entries(data).filter(([question, { value }]) => answers.get(question) !== value);
    if (wrong.length === 0) return right('the answers are set');
    const questions = wrong.map(([question]) => question).join(', ');
    const moves = wrong.map(([question, { type, value }]) => {
      const shown = (text: string | undefined): string | null =>
        text && type === 'password' ? '(password)' : (text ?? null);
      return [question, { old: shown(answers.get(question)), new: shown(value) }] as const;
    });
    const stdin = wrong
      .map(([question, { type, value }]) => `${name} ${question} ${type} ${value}\n`)
      .join('');
    return change({
      todo: `answer ${questions}`,
      done: `answered ${questions}`,
      changes: Object.fromEntries(moves),
      operations: [{ kind: 'run', command: ['debconf-set-selections'], stdin, uninterruptible: true }],
    });
  },
});

async function answersOn(host: Host, withPasswords: boolean): Promise<Map<string, string>> {
  const files = await Promise.all(DATABASES.slice(0, withPasswords ? 2 : 1).map((path) => host.read(path)));
  const records = files.flatMap((bytes) =>
    Buffer.from(bytes ?? [])
      .toString()
      .split('\n\n'),
  );
  return new Map(
    records.flatMap((record) => {
      const [question, value] = ['Name', 'Value'].map(
        (field) => new RegExp(`^${field}: ?(.*)`, 'm').exec(record)?.[1],
      );
      return question === undefined || value === undefined ? [] : [[question, value] as const];
    }),
  );
}
