import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { oneLine } from '../../api/arguments.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { absentThing, presentThing, type Thing } from '../../api/things.js';
import { right } from '../../api/verdict.js';
import { editCrontab, keyIn, user } from './crontab.js';
import { entriesOf, holdsMark, jobLine, markLine, replaceEntries, type Job, type Sought } from './entries.js';

/** The schedule's fields, with the range that `random` picks from. Days stop at 28, which every month has. */
const FIELDS = [
  ['minute', 0, 59],
  ['hour', 0, 23],
  ['daymonth', 1, 28],
  ['month', 1, 12],
  ['dayweek', 0, 6],
] as const;

const ITEM = String.raw`(?:\*|(?:\d+|[A-Za-z]{3,})(?:[-~](?:\d+|[A-Za-z]{3,}))?)(?:/\d+)?`;
const field = (what: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .regex(new RegExp(`^${ITEM}(?:,${ITEM})*$`), 'must be a field of a crontab, such as 5, */10 or 1-5')
    .optional()
    .describe(`${what}, as cron writes it, or \`random\`. \`*\` without it.`);

const name = oneLine.min(1).describe('The command. cron ends it at a `%`, so write `\\%` for one.');
const identifier = oneLine.min(1).optional().describe('What the entry is known by. Without it, its command.');
const special = z
  .enum(['@reboot', '@yearly', '@annually', '@monthly', '@weekly', '@daily', '@midnight', '@hourly'])
  .optional();

const schema = z.strictObject({
  name,
  user,
  identifier,
  minute: field('The minute'),
  hour: field('The hour'),
  daymonth: field('The day of the month'),
  month: field('The month'),
  dayweek: field('The day of the week'),
  special: special.describe('A word such as `@daily`, in place of the five fields.'),
  comment: oneLine
    .optional()
    .describe('Text for the line above it. Without it, the one that is there stays.'),
  commented: z.boolean().default(false).describe('Keep it in the crontab, but switched off.'),
});

/**
 * The step's schedule. For `random`, a number already in the crontab stays. A new one is derived from `seed`, so it
 * differs between hosts but not between runs.
 */
function scheduleOf(args: z.output<typeof schema>, present: readonly string[], seed: string): string[] {
  if (args.special) return [args.special];
  return FIELDS.map(([key, least, most], index) => {
    const written = args[key] ?? '*';
    if (written !== 'random') return written;
    const picked =
      least + (createHash('sha256').update(`${seed} ${key}`).digest().readUInt32BE() % (most - least + 1));
    return /^\d+$/.exec(present[index] ?? '')?.[0] ?? String(picked);
  });
}

function thingsOf(args: z.output<typeof schema>): Thing[] {
  const { name, user, identifier = name, special = '', comment, commented } = args;
  // `random` keeps the number that it finds, so it contradicts none.
  const times = FIELDS.flatMap(([key]) =>
    special || args[key] === 'random' ? [] : [[key, args[key] ?? '*'] as const],
  );
  const removal = { function: 'cron.absent', args: { name: identifier, user } };
  const job = presentThing('cron job', keyIn(identifier, user), removal, {
    command: name,
    ...Object.fromEntries(times),
    special,
    comment,
    commented,
  });
  const schedule = special || FIELDS.map(([key]) => args[key] ?? '*').join(' ');
  return [
    { ...job, exists: (host) => hasJob(host, user, { identifier, command: name }) },
    // A step adopts a line that differs only in having an identifier, so two such steps would take it from each other.
    {
      kind: 'crontab line',
      key: keyIn(jobLine({ schedule: [schedule], command: name, disabled: commented }), user),
      wants: { identifier: identifier !== name },
    },
  ];
}

/** Unlike the removal's check, this also sees a job without a mark, which the step would adopt. */
async function hasJob(host: Host, user: string | undefined, sought: Sought): Promise<boolean> {
  let isThere = false;
  await editCrontab(host, { user, removes: true }, (lines) => {
    isThere =
      entriesOf(lines, { ...sought, isWanted: ({ command }) => command === sought.command }).length > 0;
    return right('');
  });
  return isThere;
}

export const cronPresent = defineState({
  name: 'cron.present',
  summary:
    "A user's crontab has this job. A comment line above it marks it, and all other lines are left alone.",
  example:
    'nightly backup:\n  cron.present:\n    - name: /usr/local/bin/backup\n    - identifier: backup\n    - hour: 3\n    - minute: random\n',
  platforms: ['posix'],
  effects: 'commands',
  isShellText: (argument) => argument === 'name',
  schema,
  prepare(args) {
    const timed = FIELDS.find(([key]) => (args[key] ?? '*') !== '*');
    if (args.special && timed)
      throw new ArgumentError('special', `cron.present takes "special" or "${timed[0]}", not both.`);
    if (holdsMark(args.comment ?? ''))
      throw new ArgumentError('comment', 'this would be read as the mark. Use "identifier".');
    if (!/^(?:[\d*]|random$)/.test(args.minute ?? '*'))
      throw new ArgumentError('minute', 'a minute has no name. Write its number.');
    return { ...args, identifier: args.identifier ?? args.name };
  },
  owns: (args) => thingsOf(args),
  check: (args, host) =>
    editCrontab(host, args, (lines) => {
      const seed = JSON.stringify([host.facts.id, args.identifier]);
      const lineFor = (present: Job | undefined): string =>
        jobLine({
          schedule: scheduleOf(args, present?.schedule ?? [], seed),
          command: args.name,
          disabled: args.commented,
        });
      const entries = entriesOf(lines, {
        identifier: args.identifier,
        command: args.name,
        isWanted: (each) => jobLine(each) === lineFor(each),
      });
      const [old] = entries;
      const [was, job] = [old?.job ? jobLine(old.job) : null, lineFor(old?.job)];
      const comment = args.comment ?? old?.comment ?? '';
      const recommented = old !== undefined && comment !== (old.comment ?? '');
      if (entries.length === 1 && old?.marked && was === job && !recommented)
        return right('the job is there');
      return {
        lines: replaceEntries(lines, entries, [markLine(args.identifier, comment), job]),
        todo: old ? 'update the job' : 'add the job',
        done: old ? 'updated the job' : 'added the job',
        changes: {
          job: { old: was, new: job },
          ...(recommented && { comment: { old: old.comment ?? null, new: comment } }),
        },
      };
    }),
});

export const cronAbsent = defineState({
  name: 'cron.absent',
  summary: "A user's crontab has no job with this identifier. A job that nothing marks is left alone.",
  example: 'old backup:\n  cron.absent:\n    - identifier: backup\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name,
    user,
    identifier,
    special: special.describe('Remove it only if this is its schedule.'),
  }),
  pruning: { takes: ['user'] },
  owns: ({ name, identifier = name, user, special }) =>
    special ? [] : [absentThing('cron job', keyIn(identifier, user))],
  check: (args, host) =>
    editCrontab(host, { user: args.user, removes: true }, (lines) => {
      const entries = entriesOf(lines, {
        identifier: args.identifier ?? args.name,
        command: args.name,
      }).filter(({ job }) => !args.special || job?.schedule[0] === args.special);
      const [old] = entries;
      if (!old) return right('the crontab has no such job');
      return {
        lines: replaceEntries(lines, entries, []),
        todo: 'remove the job',
        done: 'removed the job',
        changes: { job: { old: old.job ? jobLine(old.job) : '', new: null } },
      };
    }),
});
