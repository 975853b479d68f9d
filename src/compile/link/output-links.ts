import { didYouMean } from '../../input/did-you-mean.js';
import type { Value } from '../../input/value.js';
import { cannot } from '../../resources/api/verdict.js';
import type { OutputReference, Outputs } from '../../template/deferred.js';
import { isUnknownText } from '../../template/unknown.js';
import { bindLate } from '../bind/late-binding.js';
import { report, type CompileContext } from '../model/context.js';
import { idsMeantBy } from '../model/instances.js';
import type { Step, StepKey, Wait } from '../model/plan.js';
import type { BoundStep } from '../model/steps.js';
import type { Edge } from './link-requisites.js';

const keyOf = ({ id, host, instance }: OutputReference): string =>
  `${host ?? ''}\0${id}${instance ? `\0${instance}` : ''}`;

/** Adds the `require` that each use of an output implies. */
export function linkOutputs(
  steps: readonly BoundStep[],
  edges: readonly Edge[][],
  context: CompileContext,
): void {
  if (context.scope.templateContext.deferred.references.length === 0) return;
  const givers = new Map<string, number[]>();
  for (const [position, { raw }] of steps.entries())
    if (raw.definition?.hasOutput) givers.set(raw.id, [...(givers.get(raw.id) ?? []), position]);

  for (const [position, { needs = [] }] of steps.entries()) {
    for (const output of new Map(needs.map((each) => [keyOf(each), each])).values()) {
      const { id, host, at } = output;
      if (output.read ?? isUnknownText(keyOf(output))) continue;
      if (host !== undefined && host !== context.host?.name) {
        const { hosts } = context.inventory;
        const wait: Wait = {
          key: `output\0${keyOf(output)}`,
          kind: 'require',
          target: host,
          hosts: [host],
          steps: { by: 'id', text: id, instance: output.instance },
          needsOutput: true,
          at,
        };
        if (hosts.has(host)) context.waits.push(wait);
        else
          report(context, {
            message: `output: "${host}" is no host of the inventory.${didYouMean(host, hosts.keys())}`,
            at,
          });
        edges[position]?.push({ kind: 'require', targets: [], wait, output, at });
        continue;
      }
      const candidates = idsMeantBy(id, output.instance);
      const meant =
        candidates.find((full) => givers.get(full)?.some((giver) => giver !== position)) ??
        candidates.find((full) => steps.some(({ raw }) => raw.id === full)) ??
        id;
      const targets = givers.get(meant) ?? [];
      if (targets.length === 1 && targets[0] !== position)
        edges[position]?.push({ kind: 'require', targets, output, at });
      else if (targets.length > 0 || !(context.incomplete || steps.some(({ raw }) => isUnknownText(raw.id))))
        report(context, {
          message: `output: ${whyNoOutput(meant, targets.length, steps, [...givers.keys()])}`,
          at,
        });
    }
  }
}

function whyNoOutput(
  id: string,
  count: number,
  steps: readonly BoundStep[],
  givers: readonly string[],
): string {
  if (count > 0)
    return count === 1
      ? 'a step cannot use its own output.'
      : `${count} steps have the id "${id}". Give each its own.`;
  const step = steps.find(({ raw }) => raw.id === id);
  if (step) return `"${id}" is a ${step.raw.function}, which has no output. Use cmd.read or file.read.`;
  return `there is no step "${id}".${didYouMean(id, givers) || ' For a step of another host, add host="NAME".'}`;
}

/** Makes a step that uses outputs safe to look at before its turn, and gives it the means to become whole. */
export function deferStep(
  step: Step,
  bound: BoundStep,
  edges: readonly Edge[],
  keyAt: (position: number) => StepKey,
  context: CompileContext,
): Step {
  const keys = new Map(
    edges.flatMap(({ output, wait, targets: [target = 0] }) =>
      output ? [[keyOf(output), wait?.key ?? keyAt(target)] as const] : [],
    ),
  );
  const { definition } = step;
  const reads = bound.needs?.filter(({ read }) => read) ?? [];
  return {
    ...step,
    batchable: false,
    definition: {
      ...definition,
      check: () => Promise.resolve(cannot('The outputs that it uses are not known.')),
      react: definition.react && (() => Promise.resolve(cannot('The outputs that it uses are not known.'))),
      guardContext: undefined,
      ...(!bound.isPrepared && { owns: () => [], manages: undefined }),
    },
    outputs: {
      keys: [...keys.values()],
      readsHost: reads.length > 0,
      async bind(valueOf, host) {
        const answers = new Map<OutputReference, Value | undefined>();
        for (const each of reads) answers.set(each, await each.read?.(host));
        const outputs: Outputs = (each) => answers.get(each) ?? valueOf(keys.get(keyOf(each)) ?? '');
        return { ...(await bindLate(bound, context, outputs)), definition, outputs: undefined };
      },
    },
  };
}
