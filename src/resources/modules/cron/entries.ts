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
  /** The index of the entry's first line. `length` is its number of lines. */
  readonly at: number;
  readonly length: number;
  readonly comment?: string;
  /** Undefined if no job line follows the identifying comment. */
  readonly job?: Job;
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

/** The entries with this identifier. If there are none, the unmarked jobs below Salt's header that run `command`. */
export function entriesOf(lines: readonly string[], identifier: string, command: string): Entry[] {
  const marked = lines.flatMap((line, at) => {
    const mark = markOf(line);
    if (mark?.identifier !== identifier) return [];
    const job = jobOf(lines[at + 1]);
    return [{ at, length: job ? 2 : 1, comment: mark.comment, job, marked: true }];
  });
  if (marked.length > 0) return marked;
  const from = saltsPart(lines) ?? lines.length;
  return lines.flatMap((line, at) => {
    const job = at >= from && !markOf(lines[at - 1]) ? jobOf(line) : undefined;
    return job?.command === command ? [{ at, length: 1, job, marked: false }] : [];
  });
}

export const withoutEntries = (lines: readonly string[], entries: readonly Entry[]): string[] =>
  lines.filter((_, index) => !entries.some(({ at, length }) => index >= at && index < at + length));
