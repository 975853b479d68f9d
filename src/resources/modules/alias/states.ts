import { z } from 'zod';
import { listOf, oneLine } from '../../api/arguments.js';
import { editLines } from '../../files/edit/line-edit.js';
import { defineState } from '../../api/state.js';
import { absentThing, editedPath, presentThing } from '../../api/things.js';
import { right } from '../../api/verdict.js';

const FILE = '/etc/aliases';

const name = z
  .string()
  .regex(/^[^\s:#]+$/, 'must be one word')
  .describe('The address that is redirected.');

/** Finds an alias's entry. An entry continues on the indented lines below it. */
function find(
  lines: readonly string[],
  alias: string,
): { start: number; count: number; target: string } | undefined {
  const start = lines.findIndex((line) => line.includes(':') && line.split(':')[0]?.trimEnd() === alias);
  if (start < 0) return undefined;
  const next = lines.findIndex((line, index) => index > start && !/^[ \t]+\S/.test(line));
  const own = lines.slice(start, next < 0 ? undefined : next);
  return {
    start,
    count: own.length,
    target: own
      .join(' ')
      .replace(/^[^:]*:/, '')
      .trim(),
  };
}

/** Removes every entry of an alias. */
function without(lines: readonly string[], alias: string): readonly string[] {
  let rest = lines;
  for (let old = find(rest, alias); old; old = find(rest, alias)) rest = rest.toSpliced(old.start, old.count);
  return rest;
}

const evenlySpaced = (target: string): string => target.replace(/\s*,\s*/g, ', ');

export const aliasPresent = defineState({
  name: 'alias.present',
  summary:
    'Mail for a name goes to this target, by /etc/aliases. Have a command that watches it run `newaliases`.',
  example: 'root:\n  alias.present:\n    - target: ops@example.org\n',
  platforms: ['posix'],
  effects: 'files',
  schema: z.strictObject({
    name,
    target: z.union([oneLine.min(1), z.array(oneLine.min(1)).min(1)]).describe('An address, or a list.'),
  }),
  owns: ({ name, target }) => [
    presentThing(
      'mail alias',
      name,
      { function: 'alias.absent', args: { name } },
      { target: evenlySpaced(listOf(target).join(', ')) },
    ),
    editedPath(FILE),
  ],
  check: (args, host) =>
    editLines(host, { name: FILE, ifMissing: 'create' }, (lines) => {
      const [old, target] = [find(lines, args.name), listOf(args.target).join(', ')];
      if (old && evenlySpaced(old.target) === evenlySpaced(target)) return right(`it goes to ${target}`);
      return {
        lines: without(lines, args.name).toSpliced(old?.start ?? lines.length, 0, `${args.name}: ${target}`),
        todo: `send it to ${target}`,
        done: `sent it to ${target}`,
        changes: { [args.name]: { old: old?.target ?? null, new: target } },
      };
    }),
});

export const aliasAbsent = defineState({
  name: 'alias.absent',
  summary: '/etc/aliases has no entry for a name.',
  example: 'postmaster: alias.absent\n',
  platforms: ['posix'],
  effects: 'files',
  schema: z.strictObject({ name }),
  pruning: {
    takes: [],
    fingerprint: async ({ name }, host) =>
      find(new TextDecoder().decode((await host.read(FILE)) ?? undefined).split(/\r?\n/), name)?.target,
  },
  owns: ({ name }) => [absentThing('mail alias', name), editedPath(FILE)],
  check: (args, host) =>
    editLines(host, { name: FILE, ifMissing: 'ignore' }, (before) => {
      const first = find(before, args.name);
      if (!first) return right('there is no such entry');
      const lines = without(before, args.name);
      const changes = { [args.name]: { old: first.target, new: null } };
      return { lines, todo: 'remove the entry', done: 'removed the entry', changes };
    }),
});
