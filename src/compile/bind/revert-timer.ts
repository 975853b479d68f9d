import { z } from 'zod';
import type { Origin, Problem } from '../../input/problem.js';
import { duration } from '../../input/schema/duration.js';
import { report, type CompileContext } from '../model/context.js';
import type { Step } from '../model/plan.js';
import type { RawStep } from '../model/steps.js';

const DEFAULT_WITHIN_MS = 60_000;

const within = duration.refine((ms) => ms >= 2000, 'must be 2s or longer');

const withLogin = z.strictObject({
  within: within.default(DEFAULT_WITHIN_MS),
  port: z.int().min(1).max(65_535).optional(),
  user: z
    .string()
    .regex(/^[^\s\p{Cc}-][^\p{Cc}]*$/u, 'must be the name of a user')
    .optional(),
});

/** The value of `revert_unless_reachable`. */
export const revertSchema = z.union([z.literal(false), within, withLogin]);

interface Given {
  readonly revert_unless_reachable?: z.output<typeof revertSchema>;
  readonly delegate?: string;
}

/** Reads a step's `revert_unless_reachable`, and reports a step that its host could not revert. */
export function readRevertTimer(
  raw: RawStep,
  { revert_unless_reachable: written, delegate }: Given,
  at: Origin | undefined,
  context: CompileContext,
): Pick<Step, 'revertMs' | 'revertLogin'> {
  // An unknown function is reported already.
  if (!raw.definition || written === false) return {};
  const { effects = 'commands', revertible } = raw.definition;
  const about = (rest: string): Problem => ({ message: `"revert_unless_reachable" ${rest}`, at });
  if (delegate !== undefined && revertible?.defaultMs !== undefined)
    report(context, about(`must be false on a step of ${raw.function} that has "delegate".`));
  else if (written === undefined) return {};
  else if (delegate !== undefined || (effects === 'commands' && !revertible))
    report(context, about('goes on a step that changes a file of its own host. Move it to that step.'));
  else if (revertible?.needs !== undefined && !hasValue(raw, revertible.needs))
    report(
      context,
      about(
        `goes on a step that changes a file of its own host. Move it to that step, or give ${raw.function} the argument "${revertible.needs}".`,
      ),
    );
  else if (context.platform === 'windows')
    report(context, about('does not work on a windows host, only on posix.'));
  else if (effects === 'files-and-commands' && !revertible)
    context.warnings.push(
      about(`reverts only the files that ${raw.function} writes, not the commands that it runs.`),
    );
  else if (effects === 'none')
    context.warnings.push(
      about(`has no effect, because ${raw.function} changes nothing. Move it to a step that changes a file.`),
    );
  if (typeof written !== 'object') return { revertMs: written };
  const { within: revertMs, port, user } = written;
  const login = { ...(port !== undefined && { port }), ...(user !== undefined && { user }) };
  return { revertMs, revertLogin: Object.keys(login).length > 0 ? login : undefined };
}

function hasValue({ args }: RawStep, key: string): boolean {
  const node = args.get(key)?.node;
  return node !== undefined && !(node.kind === 'scalar' && node.scalar.isEmpty);
}
