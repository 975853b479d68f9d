/** The comment that identifies an entry. It is the one that Salt writes, so tssh adopts Salt's entries. */
const MARK = 'SALT_CRON_IDENTIFIER:';
const SALTS_HEADER = '# Lines below here are managed by Salt, do not edit';
const DISABLED = '#DISABLED#';
const JOB = /^(#DISABLED#)?\s*(@\w+|[\d*~]\S*(?:\s+\S+){4})\s+(\S.*)$/s;

export interface Job {
  /** Five fields, or one such as `@daily`. */
  readonly schedule: readonly string[];
  readonly command: string;
  readonly disabled: boolean;
}

export interface Entry {
  /** The index of the line where the entry belongs. */
  readonly at: number;
  /** The indexes of its mark and its job. */
  readonly indexes: readonly number[];
  readonly comment?: string;
  /** Undefined if no job line follows the identifying comment. */
  readonly job?: Job;
  /** The step's own mark stands directly above the job. */
  readonly marked: boolean;
}

function jobOf(line = ''): Job | undefined {
  const [, disabled, schedule, command] = JOB.exec(line.trimEnd()) ?? [];
  return schedule && command
    ? { schedule: schedule.split(/\s+/), command, disabled: Boolean(disabled) }
    : undefined;
}

function markOf(line = ''): { comment: string; identifier: string } | undefined {
  const at = line.indexOf(MARK);
  if (at < 0 || !line.startsWith('#') || line.startsWith(DISABLED)) return undefined;
  return { comment: line.slice(1, at).trim(), identifier: line.slice(at + MARK.length).trim() };
}

export const holdsMark = (text: string): boolean => text.includes(MARK);

export const jobLine = ({ schedule, command, disabled }: Job): string =>
  `${disabled ? DISABLED : ''}${schedule.join(' ')} ${command}`;

export const markLine = (identifier: string, comment = ''): string =>
  `# ${comment && `${comment} `}${MARK}${identifier}`;

/** The index of the first line below Salt's header comment, if the crontab has one. */
export function saltsPart(lines: readonly string[]): number | undefined {
  const at = lines.indexOf(SALTS_HEADER);
  return at < 0 ? undefined : at + 1;
}

export const firstMark = (lines: readonly string[]): number => lines.findIndex((line) => markOf(line));

/** What a step knows of its job. */
export interface Sought {
  readonly identifier: string;
  readonly command: string;
  /** Whether a job is exactly the one that the step wants. A step that removes a job has no such test. */
  readonly isWanted?: (job: Job) => boolean;
}

/**
 * The entries with the step's identifier. If there are none: the wanted job where it has no mark or differs only in
 * having an identifier, or else the unmarked jobs below Salt's header that run the command.
 */
export function entriesOf(lines: readonly string[], sought: Sought): Entry[] {
  const { identifier, command, isWanted } = sought;
  const unmarked = lines.flatMap((line, at): Entry[] => {
    const job = markOf(lines[at - 1]) ? undefined : jobOf(line);
    return job?.command === command ? [{ at, indexes: [at], job, marked: false }] : [];
  });
  const marks = lines.flatMap((line, at) => {
    const mark = markOf(line);
    const job = mark && jobOf(lines[at + 1]);
    return mark ? [{ ...mark, at, indexes: job ? [at, at + 1] : [at], job, marked: true }] : [];
  });
  const wantedAmong = (entries: readonly Entry[]): Entry | undefined =>
    entries.find(({ job }) => job && isWanted?.(job));

  const own = marks.flatMap((entry, index): Entry[] => {
    if (entry.identifier !== identifier) return [];
    if (entry.job?.command === command) return [entry];
    // Someone may have put a line of their own between the mark and its job.
    const below = unmarked.filter(({ at }) => at > entry.at && at < (marks[index + 1]?.at ?? Infinity));
    const real = wantedAmong(below) ?? below[0] ?? wantedAmong(unmarked);
    if (real) return [{ ...real, indexes: [entry.at, real.at], comment: entry.comment }];
    return isSomeoneElses(entry.job, sought) ? [{ ...entry, indexes: [entry.at], job: undefined }] : [entry];
  });
  if (own.length > 0) return own;

  const renamed = wantedAmong(marks.filter((mark) => identifier === command || mark.identifier === command));
  if (renamed) return [{ ...renamed, marked: false }];
  const salts = unmarked.filter(({ at }) => at >= (saltsPart(lines) ?? lines.length));
  const equal = wantedAmong(unmarked);
  return salts.length > 0 || !equal ? salts : [equal];
}

/**
 * A mark that names a command shows that a job with quite another command is not its own. For a step that removes a job,
 * the name may be an identifier, so only a path counts as a command.
 */
function isSomeoneElses(job: Job | undefined, { identifier, command, isWanted }: Sought): boolean {
  const namesCommand = identifier === command && (isWanted !== undefined || command.startsWith('/'));
  return namesCommand && job !== undefined && !job.command.includes(command);
}

/** Removes the entries, and puts `fresh` in the place of the first, or else at the end. */
export function replaceEntries(
  lines: readonly string[],
  entries: readonly Entry[],
  fresh: readonly string[],
): string[] {
  const gone = new Set(entries.flatMap(({ indexes }) => indexes));
  const place = entries[0]?.at;
  if (place === undefined) return [...lines, ...fresh];
  return lines.flatMap((line, index) => (index === place ? fresh : gone.has(index) ? [] : [line]));
}
