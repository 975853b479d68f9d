import { isDeepStrictEqual } from 'node:util';
import { formatBytes, LIMITS } from '../../input/limits.js';
import { InputError } from '../../input/problem.js';
import type { InventoryHost } from '../../inventory/index.js';
import { HostError } from '../../platform/api/probe.js';
import type { Session, StateFolder } from '../../platform/session/session.js';
import type { ProjectText } from '../../platform/session/state-folder.js';
import type { Orphan } from '../events/events.js';
import { lineOf, projectOfRecord, readStored, recordNameOf, recordNamesIn } from './record-format.js';
import type { Entry, StoredRecord } from './record-format.js';

const MOST_NAMED = 5;

/** What a host remembers of one project under one inventory name, as the session found it. */
export class ProjectRecord {
  readonly stored: StoredRecord | undefined;
  readonly entries: ReadonlyMap<string, Entry>;
  private readonly name: string;
  private hasLog: boolean;
  private otherRecords: StoredRecord[] | undefined;

  constructor(
    readonly project: string,
    host: string,
    private readonly folder: StateFolder,
  ) {
    this.name = recordNameOf(project, host);
    this.stored = readStored(this.name, folder.snapshot.projectFiles);
    this.entries = this.stored?.entries ?? new Map();
    this.hasLog = this.stored?.hasLog ?? false;
  }

  /** The records of other projects, and of the machine's other inventory names. */
  get others(): readonly StoredRecord[] {
    const files = this.folder.snapshot.projectFiles;
    return (this.otherRecords ??= recordNamesIn(files).flatMap((name) =>
      name === this.name ? [] : (readStored(name, files) ?? []),
    ));
  }

  /** Says who else still has the thing, if anyone does. */
  otherHolderOf(id: string): string | undefined {
    const holder = this.others.find(({ entries }) => {
      const entry = entries.get(id);
      return entry && !entry.left && entry.prunedBy === undefined;
    });
    const project = holder && projectOfRecord(holder.name);
    return (
      project &&
      (project === this.project ? 'another inventory name of this machine' : `the project ${project}`)
    );
  }

  /** A line for the log, which the caller sends to the host. */
  logLine(entries: readonly Entry[]): ProjectText {
    this.hasLog = true;
    return { name: this.name, text: lineOf(entries) };
  }

  /** Writes the record, unless the host has just these entries already. Rejects with a HostError. */
  async save(all: readonly Entry[]): Promise<void> {
    const jobs = [...new Set(all.flatMap(({ prunedBy }) => prunedBy ?? []))].sort().slice(-LIMITS.keptJobs);
    const entries = all.filter(({ prunedBy }) => prunedBy === undefined || jobs.includes(prunedBy));
    const isSame =
      entries.length === this.entries.size &&
      entries.every((entry) => isSameEntry(entry, this.entries.get(entry.id)));
    if (isSame && !this.hasLog && !this.stored?.flaw) return;
    const text = lineOf(entries);
    if (Buffer.byteLength(text) >= LIMITS.projectRecordBytes)
      throw new HostError(`It would be larger than ${formatBytes(LIMITS.projectRecordBytes)}.`);
    await this.folder.saveProject({ name: this.name, text });
  }
}

const defined = (entry: Entry): object => JSON.parse(JSON.stringify(entry)) as object;

const isSameEntry = (entry: Entry, stored: Entry | undefined): boolean =>
  entry === stored || isDeepStrictEqual(defined(entry), stored);

export function orphanOf(
  { function: called, kind, key, name = key, sls, created }: Entry,
  kept?: string,
): Orphan {
  return {
    function: called,
    name,
    sls,
    created,
    ...(kind !== 'path' && name !== key && { thing: `${kind} ${key}` }),
    ...(kept !== undefined && { kept }),
  };
}

/** After a rollback of `job`, what that job pruned is the project's again. */
export async function rememberPruned(
  { project, name }: InventoryHost,
  { stateFolder }: Session,
  job: string,
): Promise<void> {
  if (project === undefined) return;
  const record = new ProjectRecord(project, name, stateFolder);
  const entries = [...record.entries.values()];
  if (record.stored?.flaw || !entries.some(({ prunedBy }) => prunedBy === job)) return;
  await record.save(
    entries.map((entry) => (entry.prunedBy === job ? { ...entry, prunedBy: undefined } : entry)),
  );
}

/** Refuses `what`, a flag or a command, unless all of the hosts have a `project`. */
export function requireProjects(hosts: readonly InventoryHost[], what: string): void {
  const names = hosts.filter(({ project }) => project === undefined).map(({ name }) => name);
  if (names.length === 0) return;
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  throw new InputError('usage', {
    message:
      `${what} needs the inventory setting "project", without which a host remembers nothing. It is not set for ` +
      `${names.slice(0, MOST_NAMED).join(', ')}${more}. Add "project: NAME" under "defaults", and apply once.`,
  });
}
