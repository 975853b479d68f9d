import { z } from 'zod';
import { didYouMean } from '../../../input/did-you-mean.js';
import { listOf, plainText } from '../../api/arguments.js';
import { serviceName } from '../service/arguments.js';
import { ArgumentError, type Preparation } from '../../api/state.js';
import { besideParameters, CALLS, type Call, type CallParameters } from './calls.js';

const callArguments = [...CALLS].map(([name, { parameters, subject }]) => {
  const item = z.union([plainText, parameters]);
  const words = subject ? `its \`${subject}\`, bare or among its named arguments` : 'no arguments';
  return [
    name,
    z
      .union([plainText, parameters, z.array(item)])
      .optional()
      .describe(`A call, with ${words}.`),
  ] as const;
});

export const moduleSchema = z.strictObject({
  name: z
    .string()
    .describe("In Salt's old syntax, the function to call. Its arguments then stand beside it."),
  m_name: serviceName.optional().describe('In the old syntax, the `name` of a `service` call.'),
  ...besideParameters,
  ...Object.fromEntries(callArguments),
});

export interface BoundCall {
  readonly call: Call;
  readonly subject: string;
  readonly parameters: CallParameters;
}

type Given = string | CallParameters;

/** The step's calls in written order, from either Salt's old `module.run` syntax or its new one. */
export function callsOf(args: z.output<typeof moduleSchema>, { written }: Preparation): BoundCall[] {
  const byName: Readonly<Record<string, unknown>> = args;
  const named = written.filter((key) => CALLS.has(key));
  const beside = ['m_name', ...Object.keys(besideParameters)].filter((key) => byName[key] !== undefined);
  if (named.length > 0) {
    if (beside[0])
      throw new ArgumentError(beside[0], `"${beside[0]}" belongs under the call that it is meant for.`);
    return named.map((name) => bound(name, listOf(byName[name] as Given | Given[] | undefined), name));
  }
  const parameters = Object.fromEntries(beside.map((key) => [key.replace('m_', ''), byName[key]]));
  return [bound(args.name, [parameters], 'name')];
}

function bound(name: string, given: readonly Given[], argument: string): BoundCall {
  const refuse = (why: string): ArgumentError => new ArgumentError(argument, why);
  const call = CALLS.get(name);
  if (!call) {
    const hint = didYouMean(name, CALLS.keys()) || ' Use a state function, or cmd.run.';
    throw refuse(`tssh cannot call "${name}".${hint} It calls ${[...CALLS.keys()].join(', ')}.`);
  }
  const entries = given.flatMap((item): (readonly [string, unknown])[] =>
    typeof item === 'string' ? [[call.subject ?? item, item] as const] : Object.entries(item),
  );
  const stray = entries.find(
    ([key], index) =>
      !(key in call.parameters.shape) || entries.findIndex(([other]) => other === key) < index,
  );
  if (stray)
    throw refuse(`${name} takes no ${stray[0] in call.parameters.shape ? 'second ' : ''}"${stray[0]}".`);
  const parameters: CallParameters = Object.fromEntries(entries);
  const subject = call.subject ? parameters[call.subject] : '';
  if (subject === undefined)
    throw refuse(
      `${name} needs "${call.subject === 'name' && argument === 'name' ? 'm_name' : String(call.subject)}".`,
    );
  if (call.subject === 'name' && !serviceName.safeParse(subject).success)
    throw refuse(`${name} needs the name of one service.`);
  const [flaw] = call.subject
    ? (call.parameters.safeParse({ [call.subject]: subject }).error?.issues ?? [])
    : [];
  if (flaw) throw refuse(`The "${String(call.subject)}" of ${name} ${flaw.message}.`);
  return { call, subject, parameters };
}
