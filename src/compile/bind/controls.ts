import { z } from 'zod';
import { didYouMean } from '../../input/did-you-mean.js';
import type { Entry } from '../../input/node.js';
import { bindObject } from '../../input/schema/bind.js';
import { duration } from '../../input/schema/duration.js';
import type { StateDefinition } from '../../resources/api/state.js';
import { holdsUnknown } from '../../template/unknown.js';
import { REQUISITE_KEYS } from '../load/requisite-keys.js';
import { report, type CompileContext } from '../model/context.js';
import type { Retry } from '../model/plan.js';
import type { RawStep, Controls } from '../model/steps.js';
import { readRevertTimer, revertSchema } from './revert-timer.js';

/** The rank of a step without `order`, as in Salt. A step with a smaller `order` runs before those. */
const UNORDERED = 10_000;
const LARGEST_ORDER = 1_000_000_000;
const SALT_RETRY: Retry = { attempts: 2, intervalMs: 30_000, splayMs: 0, until: true };

const text = z
  .string()
  .refine((written) => written.trim() !== '', 'must not be empty')
  .refine((written) => !written.includes('\0'), 'must not hold a NUL character');
const texts = z.union([text, z.array(text)]).optional();

const retry = z.strictObject({
  attempts: z.int().min(1).default(SALT_RETRY.attempts),
  interval: duration.default(SALT_RETRY.intervalMs),
  splay: duration.default(SALT_RETRY.splayMs),
  until: z.boolean().default(SALT_RETRY.until),
});

export const CONTROLS_SCHEMA = z.strictObject({
  onlyif: texts,
  unless: texts,
  creates: texts,
  check_cmd: texts,
  retry: z.union([z.boolean(), retry]).optional(),
  order: z.union([z.int().min(-LARGEST_ORDER).max(LARGEST_ORDER), z.enum(['first', 'last'])]).optional(),
  failhard: z.boolean().optional(),
  run_once: z.boolean().optional(),
  delegate: text.optional(),
  timeout: duration.refine((ms) => ms > 0, 'must be longer than 0').optional(),
  revert_unless_reachable: revertSchema.optional(),
});

export const CONTROL_NAMES: readonly string[] = [
  'names',
  ...Object.keys(CONTROLS_SCHEMA.shape),
  ...REQUISITE_KEYS.keys(),
];

const OWN_KEYS = new Set(Object.keys(CONTROLS_SCHEMA.shape));
const CONTROLS = new Set(CONTROL_NAMES.filter((key) => key !== 'check_cmd'));

/** True for an argument that never reaches a state function. */
export const isControl = (key: string): boolean => CONTROLS.has(key);

/** As `isControl`, and also true for `check_cmd` unless the function has its own, as file.managed does. */
export const isControlOf = (key: string, definition: StateDefinition | undefined): boolean =>
  isControl(key) || (key === 'check_cmd' && !Object.hasOwn(definition?.schema.shape ?? {}, key));

const NO_CONTROLS: Controls = {
  ofStep: { guards: { onlyif: [], unless: [], creates: [], check_cmd: [] }, failhard: false },
  rank: UNORDERED,
};

const SAFEGUARDS = [
  ...Object.keys(NO_CONTROLS.ofStep.guards),
  'run_once',
  'delegate',
  'revert_unless_reachable',
];

/** Validates a step's controls. Unknown ones are left out, and after a mistake the step has none. */
export function readControls(raw: RawStep, context: CompileContext): Controls {
  let entries: Map<string, Entry> | undefined;
  for (const [key, argument] of raw.args) {
    const isOwn = OWN_KEYS.has(key) && isControlOf(key, raw.definition);
    if (isOwn && !holdsUnknown(argument.node)) (entries ??= new Map()).set(key, argument);
  }
  if (!entries) return NO_CONTROLS;

  // The schema treats an empty value as absent. An empty variable would then silently remove one of these safeguards.
  for (const key of SAFEGUARDS) {
    const entry = entries.get(key);
    if (entry?.node.kind === 'scalar' && entry.node.scalar.isEmpty) {
      report(context, { message: `"${key}" is empty. Give it a value or remove it.`, at: entry.keyAt });
    }
  }
  const bound = bindObject({ kind: 'map', at: raw.at, entries }, CONTROLS_SCHEMA, {
    what: raw.function,
    noun: 'argument',
  });
  if (!bound.ok) {
    report(context, ...bound.problems);
    return NO_CONTROLS;
  }
  const given = bound.value;
  const { delegate } = given;
  if (delegate !== undefined && !context.inventory.hosts.has(delegate)) {
    const hint = didYouMean(delegate, context.inventory.hosts.keys());
    const message = `"delegate" names "${delegate}", which is no host of the inventory.${hint}`;
    report(context, { message, at: entries.get('delegate')?.keyAt });
  }
  const timer = readRevertTimer(
    raw,
    given,
    (entries.get('revert_unless_reachable') ?? entries.get('delegate'))?.keyAt,
    context,
  );
  const ofStep = {
    guards: {
      onlyif: listOf(given.onlyif),
      unless: listOf(given.unless),
      creates: listOf(given.creates),
      check_cmd: listOf(given.check_cmd),
    },
    retry: retryOf(given.retry),
    failhard: given.failhard ?? false,
    timeoutMs: given.timeout,
    ...timer,
    runOnce: given.run_once,
    delegate,
  };
  return { ofStep, rank: rankOf(given.order), declinesTimer: given.revert_unless_reachable === false };
}

const listOf = (given: string | string[] = []): string[] => [given].flat();

function retryOf(written: boolean | z.output<typeof retry> | undefined): Retry | undefined {
  if (typeof written !== 'object') return written ? SALT_RETRY : undefined;
  const { attempts, interval, splay, until } = written;
  return { attempts, intervalMs: interval, splayMs: splay, until };
}

/** Turns `order` into a number to sort by. A negative `order` counts back from `last`. */
function rankOf(order: number | 'first' | 'last' = UNORDERED): number {
  const last = 3 * LARGEST_ORDER;
  if (order === 'first') return -1;
  if (order === 'last') return last;
  return order < 0 ? last + order : order;
}
