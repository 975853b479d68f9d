// Salt's signing policies: named sets of arguments, which take precedence over a step's own.
import { z } from 'zod';
import { nodeOf } from '../../../input/node.js';
import { bind } from '../../../input/schema/bind.js';
import { isList, isMap } from '../../../input/value.js';
import { globMatcher } from '../../../python/fnmatch.js';
import { ArgumentError, type Preparation } from '../../api/state.js';

const ARGUMENT = 'signing_policy';

export const minions = z
  .string()
  .regex(
    /^[^\s@]+$/,
    'must be a name or a glob. A compound match can rest on facts, which a host reports itself',
  )
  .optional();

/** Reads a policy from the host's vars. Throws unless its `minions` admit the host. */
export function readPolicy<Policy extends { minions?: string }>(
  name: string,
  schema: z.ZodType<Policy>,
  tree: Preparation,
): Policy {
  const written = tree.variable(`x509_signing_policies:${name}`, ARGUMENT);
  // Salt's manual writes a policy as a list of maps with one key each.
  const map =
    isList(written) && written.every(isMap) ? new Map(written.flatMap((each) => [...each])) : written;
  const what = `the signing policy "${name}"`;
  const bound = bind(nodeOf(map, { file: what, line: 1, text: '' }), schema, { what, noun: 'setting' });
  if (!bound.ok)
    throw new ArgumentError(
      ARGUMENT,
      `in ${what}: ${bound.problems.map(({ message }) => message).join(' ')}`,
    );
  const { minions: glob } = bound.value;
  const host = glob && tree.facts?.['id'];
  if (glob && typeof host === 'string' && !(globMatcher(glob)?.(host) ?? glob === host))
    throw new ArgumentError(ARGUMENT, `${what} is for "${glob}", and not for ${host}.`);
  return bound.value;
}
