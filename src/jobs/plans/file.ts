import { readFileSync, statSync } from 'node:fs';
import { z } from 'zod';
import type { Report } from '../../engine/events/report.js';
import { approvalSchema } from '../../engine/review/approval.js';
import { InputError } from '../../input/problem.js';
import { outputPath, replaceFile } from '../../input/replace-file.js';
import { systemReason } from '../../input/system-error.js';
import { decodeText } from '../../input/text-file.js';
import { sha256Of } from '../../platform/api/content.js';
import { failureSchema, gitSchema, outcomeSchema, stepSchema } from '../format.js';

const KIND = 'tssh plan';

/** Raised for a change that an older reader would misread. */
const FORMAT = 1;

/** A little less than the longest text that Node can hold. */
const MOST_BYTES = 500 * 2 ** 20;

const texts = z.array(z.string()).readonly();

const planSchema = z.object({
  created: z.iso.datetime(),
  user: z.string(),
  controller: z.string(),
  git: gitSchema.nullable(),
  /** Options of `openProject`. A path in the project's checkout is relative to the project's folder. */
  sources: z.looseObject({
    inventory: texts.optional(),
    states: texts.optional(),
    pillar: z.string().or(texts).optional(),
    saltConfig: z.string().optional(),
    vars: texts.optional(),
  }),
  /** Options of `apply`. */
  options: z.looseObject({
    targets: texts,
    states: texts.optional(),
    only: texts.optional(),
    retryFailed: z.boolean().optional(),
  }),
  approval: approvalSchema,
  report: z.object({
    job: z.string(),
    error: failureSchema,
    ms: z.number(),
    hosts: z.record(z.string(), outcomeSchema.extend({ steps: z.array(stepSchema), notices: texts })),
  }),
});

/** A plan that can be reviewed, stored and applied. It holds no secret. */
export interface SavedPlan extends Readonly<Omit<z.output<typeof planSchema>, 'report'>> {
  readonly report: Report;
}

/** Writes a plan in one rename, for its owner alone. */
export function writePlan(file: string, plan: SavedPlan): void {
  const document = { kind: KIND, format: FORMAT, checksum: sha256Of(JSON.stringify(plan)), plan };
  replaceFile(outputPath(file, '--out'), `${JSON.stringify(document)}\n`, 0o600);
}

/** Throws an InputError for a file that is no plan, is damaged, or has a newer format. */
export function readPlan(file: string): SavedPlan {
  const text = readText(file);
  const { kind, format, checksum, plan } = parse(text);
  if (kind !== KIND && !text.slice(0, 100).includes(KIND))
    throw refusal(`${file} is not a plan file. "tssh plan TARGET --out FILE" makes one.`);
  if (typeof format === 'number' && format > FORMAT)
    throw refusal(
      `${file} has the newer format ${format}, and this tssh reads up to ${FORMAT}. Upgrade tssh to read it.`,
    );
  const isWhole = kind === KIND && format === FORMAT && checksum === sha256Of(JSON.stringify(plan ?? null));
  if (!isWhole || !planSchema.safeParse(plan).success)
    throw refusal(`${file} is damaged: it was cut short or edited. Make a new plan.`);
  return plan as SavedPlan;
}

function readText(file: string): string {
  let bytes: Uint8Array;
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > MOST_BYTES) throw new Error('it is larger than any plan');
    bytes = readFileSync(file);
  } catch (error) {
    throw refusal(`The plan ${file} cannot be read: ${systemReason(error)}.`);
  }
  try {
    return decodeText(bytes, file, 'plan-file');
  } catch {
    throw refusal(`${file} is damaged, or is not a plan file: it is not text. Make a new plan.`);
  }
}

function parse(text: string): Partial<Record<string, unknown>> {
  try {
    return Object(JSON.parse(text)) as Record<string, unknown>;
  } catch {
    return {};
  }
}

const refusal = (message: string): InputError => new InputError('plan-file', { message });
