// A host keeps a project's record in two files of the state folder's `projects/`. `NAME` has one line, and is replaced
// at the end of a run. `NAME.log` gets a line before each change, so it outlasts a run that is killed. A line is
// "CHECKSUM JSON". The JSON's field names are a stored format, and must not change.
import { z } from 'zod';
import type { Json } from '../../input/value.js';
import { sha256Of } from '../../platform/api/content.js';
import { readRecord } from '../../platform/session/state-folder.js';
import { idOf, type Thing } from '../../resources/api/things.js';

const FORMAT = 1;
const FILE_NAME = /^(.+\.[\da-f]{12})(?:\.log)?$/;

export const TRIGGERS = ['watch', 'onchanges', 'listen'] as const;

export const digestOf = (text: string): string => sha256Of(text).slice(0, 24);

/** A hash, since a thing's key may hold a secret. */
export const entryIdOf = (thing: Thing): string => digestOf(idOf(thing));

const digest = z.string().regex(/^[\da-f]{24}$/);
const flag = z.literal(true).optional();

const removalSchema = z.object({
  function: z.string(),
  args: z.object({ name: z.string() }).catchall(z.custom<Json | undefined>()),
});

const entrySchema = z.object({
  id: digest,
  kind: z.string(),
  /** Masked, like `name`. Only messages and comparisons that keep a thing use it. */
  key: z.string(),
  /** Absent if it equals the key. */
  name: z.string().optional(),
  function: z.string(),
  sls: z.string(),
  created: z.boolean(),
  /** Absent if the thing has none, or if it holds a secret. */
  removal: removalSchema.optional(),
  /** What the thing's `removalArgs` gave before it was created. */
  furtherArgs: z.record(z.string(), z.custom<Json>()).optional(),
  /** How tssh last left the thing, newest first. The older ones are what a rollback or a failed write leaves. */
  fingerprints: z.array(digest).optional(),
  /** The steps that reacted to its step, by reaction key. */
  reactors: z.array(z.tuple([z.enum(TRIGGERS), digest])).optional(),
  /** The reaction key of its step, if that uses outputs. Which things such a step owns is known only at its turn. */
  deferred: digest.optional(),
  /** Only runs with `--state` have given it, so the top file has not dropped it. */
  byState: flag,
  /** It is an orphan. That is stored only if another project has it too, which may then prune it. */
  left: flag,
  /** The job that pruned it. The entry counts again if that job is rolled back. */
  prunedBy: z.string().optional(),
});
export type Entry = z.output<typeof entrySchema>;

const lineSchema = z.object({ format: z.literal(FORMAT), things: z.array(entrySchema) });

export interface StoredRecord {
  readonly name: string;
  /** Oldest first. */
  readonly entries: ReadonlyMap<string, Entry>;
  readonly hasLog: boolean;
  /** Why the record is incomplete, as in "is damaged". */
  readonly flaw?: string;
  readonly isNewer?: boolean;
}

/** One machine may have several inventory names, each with a plan of its own. */
export const recordNameOf = (project: string, host: string): string =>
  `${project}.${digestOf(`${project}\0${host}`).slice(0, 12)}`;

export const projectOfRecord = (name: string): string => name.slice(0, name.lastIndexOf('.'));

export function lineOf(things: readonly Entry[]): string {
  const json = JSON.stringify({ format: FORMAT, things });
  return `${digestOf(json)} ${json}`;
}

function readLine(line: string): Entry[] | undefined {
  const json = line.slice(line.indexOf(' ') + 1);
  return line.startsWith(`${digestOf(json)} `) ? readRecord(lineSchema, json)?.things : undefined;
}

export const recordNamesIn = (files: ReadonlyMap<string, Buffer>): string[] => [
  ...new Set([...files.keys()].flatMap((file) => FILE_NAME.exec(file)?.[1] ?? [])),
];

/** Returns undefined if the host has neither file. */
export function readStored(name: string, files: ReadonlyMap<string, Buffer>): StoredRecord | undefined {
  const [saved, log] = [files.get(name)?.toString().trimEnd(), files.get(`${name}.log`)?.toString()];
  if (saved === undefined && log === undefined) return undefined;
  const whole = saved === undefined ? [] : readLine(saved);
  // A line of the log that is cut short belongs to a change that never began.
  const logged = (log ?? '').split('\n').flatMap((line) => readLine(line) ?? []);
  const entries = new Map([...(whole ?? []), ...logged].map((entry) => [entry.id, entry]));
  const record = { name, entries, hasLog: log !== undefined };
  const format = Number(/^\w+ \{"format":(\d{1,6}),/.exec(saved ?? log?.trimStart() ?? '')?.[1]);
  if (format > FORMAT) return { ...record, flaw: `has the newer format ${format}`, isNewer: true };
  return whole ? record : { ...record, flaw: 'is damaged' };
}
