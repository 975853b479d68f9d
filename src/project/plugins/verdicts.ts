import { z } from 'zod';
import type { Content } from '../../platform/api/content.js';
import type { CommandContext } from '../../platform/api/operation.js';
import type { Thing } from '../../resources/api/things.js';
import type { Change, Outcome, Verdict } from '../../resources/api/verdict.js';

const text = z.string().refine((given) => !given.includes('\0'), 'must not hold a NUL character');
const id = z.int().min(0).optional();
const mode = z.int().min(0).max(0o7777);
const owned = { path: text.min(1), uid: id, gid: id };
const content = z.custom(
  (given) => typeof given === 'object' && given !== null && 'sha256' in given,
  'must come from contentOf()',
);

const commandContext = {
  cwd: text.optional(),
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), text).optional(),
  runAs: text.optional(),
};

const command = {
  command: z.union([text.min(1), z.array(text).min(1)]),
  stdin: z.union([z.string(), z.instanceof(Uint8Array)]).optional(),
  ...commandContext,
};

/** The operations that docs/reference/plugins.md promises. */
const OPERATION = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('write'),
    ...owned,
    content,
    mode,
    basedOn: text.nullish(),
    checkCommand: text.optional(),
  }),
  z.strictObject({ kind: z.enum(['make-directory', 'set-attributes']), ...owned, mode: mode.optional() }),
  z.strictObject({ kind: z.literal('symlink'), ...owned, target: text.min(1) }),
  z.strictObject({ kind: z.literal('rename'), path: owned.path, to: owned.path }),
  z.strictObject({ kind: z.literal('remove'), path: owned.path }),
  z.strictObject({
    kind: z.literal('run'),
    ...command,
    undo: z.strictObject(command).optional(),
    replay: z.strictObject(command).optional(),
    succeedsWith: z.union([z.array(z.int()), z.literal('any')]).optional(),
  }),
]);

const changes = z.record(z.string(), z.json()).default({});
const CHANGE = z.looseObject({
  kind: z.literal('change'),
  todo: z.string(),
  done: z.string(),
  changes,
  operations: z.array(OPERATION),
});
const RIGHT_OR_CANNOT = z.object({ kind: z.enum(['right', 'cannot']), because: z.string() });
const STEP_OUTCOME = z.object({
  kind: z.literal('outcome'),
  succeeded: z.boolean(),
  comment: z.string(),
  changes,
});
const OUTCOME = STEP_OUTCOME.extend({
  each: z.array(STEP_OUTCOME.extend({ unchanged: z.boolean().optional() }).optional()).optional(),
});

export const asVerdict = (answer: unknown): Verdict =>
  read(
    z.discriminatedUnion('kind', [RIGHT_OR_CANNOT, CHANGE]),
    answer,
    'right(), cannot() or change()',
  ) as Verdict;

export const asOutcome = (answer: unknown): Outcome | Change =>
  read(z.discriminatedUnion('kind', [OUTCOME, CHANGE]), answer, 'succeeded(), failed() or change()') as
    Outcome | Change;

export const asChange = (answer: unknown): Change => read(CHANGE, answer, 'change() or nothing') as Change;

export const asPaths = (answer: unknown): string[] =>
  read(z.array(text), answer, 'a list of paths from "manages"') as string[];

const isFunction = (value: unknown): boolean => typeof value === 'function';
const wantedContent = z.custom((value) => isFunction((value as Partial<Content> | null)?.sha256));

const THING = z.strictObject({
  kind: text.min(1),
  key: text.min(1),
  wants: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean(), wantedContent]).optional())
    .optional(),
  edits: z.boolean().optional(),
  removal: z
    .strictObject({ function: text, args: z.object({ name: z.string() }).catchall(z.json().optional()) })
    .optional(),
  paths: z.custom(isFunction, 'must be a function').optional(),
  exists: z.custom(isFunction, 'must be a function').optional(),
});

export const asThings = (answer: unknown): Thing[] =>
  read(z.array(THING), answer, 'a list of things from "owns"') as Thing[];

export const asBoolean = (answer: unknown): boolean =>
  read(z.boolean(), answer, 'true or false from "exists"') as boolean;

export const asOptionalText = (answer: unknown): string | undefined =>
  read(z.string().optional(), answer, 'text or nothing') as string | undefined;

export const asCommandContext = (answer: unknown): CommandContext =>
  read(z.looseObject(commandContext).default({}), answer, 'an object from "guardContext"') as CommandContext;

/** Validates what a plugin returned, since the engine could crash on a malformed value or take it for a success. */
function read(schema: z.ZodType, answer: unknown, wanted: string): unknown {
  const { data, error } = schema.safeParse(answer);
  const [issue] = error?.issues ?? [];
  if (!issue) return data;
  const where = issue.path.map(String).join('.');
  throw new Error(
    ['', 'kind'].includes(where) ? `it must return ${wanted}` : `"${where}" of its answer: ${issue.message}`,
  );
}
