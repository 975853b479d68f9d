import type { Json } from '../../input/value.js';
import { UNKNOWN_TEXT } from '../../template/unknown.js';
import type { CompileContext } from '../model/context.js';
import type { ListedStep } from '../model/plan.js';
import type { BoundStep } from '../model/steps.js';

/** Lists a step for `tssh compile`. All hosts' listings stay in memory until the end, so equal parts are shared. */
export function listStep(step: BoundStep, { scope }: CompileContext): ListedStep {
  const { id, function: called, sls } = step.raw;
  // After a mistake among the arguments, it is not known whether one of them is `name`.
  const name = step.raw.name === UNKNOWN_TEXT ? id : step.raw.name;
  const { content } = step;
  const { listing } = step.validated;
  const { last } = listing;
  if (last?.id === id && last.name === name && last.content === content) return last;
  const written = last?.args ?? listArguments(step);
  const describe = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? scope.templateContext.deferred.describe(value) : value;
  const args = step.needs ? (JSON.parse(JSON.stringify(written, describe)) as ListedStep['args']) : written;
  return (listing.last =
    content === undefined
      ? { id, function: called, name, sls, args }
      : { id, function: called, name, sls, args, content });
}

/** A step's `inputs`. An expression that waits for an output stands in them with all its arguments. */
export function inputsOf(step: BoundStep, { scope }: CompileContext): unknown[] {
  const { deferred } = scope.templateContext;
  const spell = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? deferred.spellOut(value) : value;
  const written = Object.entries(listArguments(step)).map((entry) => JSON.stringify(entry, spell));
  return [
    ...written,
    ...[...(step.taken?.values() ?? [])]
      .filter(({ isForLateBinding }) => step.needs ?? !isForLateBinding)
      .map(({ label, value }) => [label, spell(label, value)]),
  ];
}

function listArguments({ raw: { args, file }, validated: { bound } }: BoundStep): ListedStep['args'] {
  const listed: [string, Json][] = [];
  for (const [key, { node }] of args) {
    const value = file.frontEnd.listArgument(key, node, bound?.[key]);
    if (value !== undefined) listed.push([key, value]);
  }
  return Object.fromEntries(listed);
}
