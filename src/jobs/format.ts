import { z } from 'zod';

/** Raised only for a change that an older reader would misread. New fields and kinds of line need none. */
export const FORMAT = 1;

const texts = z.array(z.string()).readonly();
const stepStatus = z.enum(['ok', 'changed', 'failed', 'skipped']);
const hostStatus = z.enum([...stepStatus.options, 'unreachable', 'locked']);

export const failureSchema = z.object({ code: z.string(), message: z.string() }).nullable();

export const stepSchema = z.object({
  id: z.string(),
  function: z.string(),
  name: z.string(),
  sls: z.string(),
  status: stepStatus,
  comment: z.string(),
  changes: z.record(z.string(), z.unknown()),
  operations: texts.optional(),
  began: z.object({ files: z.boolean().optional(), commands: z.boolean().optional() }).optional(),
  paths: texts.optional(),
  missingBackups: z.array(z.object({ path: z.string(), why: z.string() })).optional(),
  rollback: z.boolean().optional(),
  outcomeUnknown: z.boolean().optional(),
  ms: z.number(),
});

const orphanSchema = z.object({
  function: z.string(),
  name: z.string(),
  sls: z.string(),
  created: z.boolean(),
  thing: z.string().optional(),
  kept: z.string().optional(),
});

export const outcomeSchema = z.object({
  status: hostStatus,
  error: failureSchema,
  ms: z.number(),
  roundTrips: z.number(),
  orphans: z.array(orphanSchema).readonly().optional(),
});

/** What decided each host's plan. Paths are absolute. */
const choiceSchema = z.object({
  /** `--state` */
  state: texts.optional(),
  only: texts.optional(),
  skip: texts.optional(),
  /** `--states`, or the default. */
  stateFolders: texts.optional(),
  pillar: z.string().or(texts).optional(),
  saltConfig: z.string().optional(),
  inventory: texts.optional(),
  /** Each `name=value`, masked. */
  vars: texts.optional(),
});

export const headerSchema = z.object({
  format: z.literal(FORMAT),
  job: z.string(),
  /** `apply`, `run`, `rollback`, ... */
  kind: z.string(),
  dryRun: z.boolean(),
  started: z.iso.datetime(),
  user: z.string(),
  controller: z.string(),
  pid: z.number(),
  /** The words after `tssh`. Empty for a call of the library. */
  command: texts,
  targets: texts,
  choice: choiceSchema,
});

export const gitSchema = z.object({ commit: z.string(), dirty: z.boolean() });

/** The last line, which spares a listing the rest of the file. */
export const endSchema = z.object({
  type: z.literal('end'),
  ms: z.number(),
  error: failureSchema,
  git: gitSchema.nullable(),
  hosts: z.partialRecord(hostStatus, texts),
});

const host = z.string();

/** The events that a record keeps. */
export const EVENT_SCHEMAS: ReadonlyMap<string, z.ZodType> = new Map<string, z.ZodType>([
  ['run-started', z.object({ job: z.string(), dryRun: z.boolean(), hosts: texts })],
  ['host-started', z.object({ host })],
  ['host-delegated', z.object({ host, to: host })],
  ['step-finished', z.object({ host, step: stepSchema })],
  ['step-revised', z.object({ host, index: z.int().min(0), step: stepSchema })],
  ['host-notice', z.object({ host, message: z.string() })],
  ['host-finished', z.object({ host, outcome: outcomeSchema })],
  ['run-finished', z.object({ ms: z.number(), error: failureSchema })],
]);

export type Choice = z.output<typeof choiceSchema>;
export type JobHeader = z.output<typeof headerSchema>;
export type GitState = z.output<typeof gitSchema>;
export type JobEnd = z.output<typeof endSchema>;
