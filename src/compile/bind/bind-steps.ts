import type { SaltFrontEnd } from '../../template/front-end.js';
import { requisitesIn, type WrittenRequisite } from '../load/requisite-keys.js';
import type { CompileContext } from '../model/context.js';
import type { Checked, RawStep } from '../model/steps.js';
import { boundFor, keepReading, readingOf, type Reading } from './argument-cache.js';
import { bindArguments, prepareArguments } from './arguments.js';
import { readControls, type Controls } from './controls.js';
import { actingOn } from './expand-calls.js';
import { withoutSaltsExtras } from './salt-arguments.js';

/** A step with its arguments checked and prepared, before it has its place in the plan. */
export interface BoundStep {
  readonly raw: RawStep;
  readonly controls: Controls;
  readonly checked: Checked;
  readonly requisites: readonly WrittenRequisite[];
  readonly reading: Reading | undefined;
}

export async function bindSteps(rawSteps: readonly RawStep[], context: CompileContext): Promise<BoundStep[]> {
  const boundSteps: BoundStep[] = [];
  let salts: SaltFrontEnd | undefined;
  for (const raw of rawSteps) {
    const reading = readingOf(raw, context);
    const bound = reading && boundFor(raw, reading, context);
    if (!bound) {
      const { renderer } = raw.file;
      boundSteps.push(await readAnew(raw, renderer.dialect && (salts ??= await renderer.dialect()), context));
      continue;
    }
    const { acted, controls, requisites, warnings } = reading;
    for (const warning of warnings) context.warnings.push(warning);
    const checked: Checked = { bound, prepared: bound, content: undefined };
    const own = acted.written ? actingOn(raw, acted.args) : raw;
    const preparing = prepareArguments(own, checked, undefined, context);
    if (preparing) await preparing;
    boundSteps.push({ raw, controls, checked, requisites, reading });
  }
  return boundSteps;
}

async function readAnew(
  raw: RawStep,
  dialect: SaltFrontEnd | undefined,
  context: CompileContext,
): Promise<BoundStep> {
  const [findingsBefore, warningsBefore] = [context.findings.length, context.warnings.length];
  const acted = dialect ? withoutSaltsExtras(raw, dialect, context) : raw;
  const warnings = context.warnings.slice(warningsBefore);
  const { bound, doubt } = acted.definition ? bindArguments(acted, acted.definition, context) : {};
  const checked: Checked = { bound, prepared: bound, content: undefined };
  const preparing = prepareArguments(acted, checked, doubt, context);
  if (preparing) await preparing;
  const controls = readControls(acted, context);
  const requisites = requisitesIn(raw.args);
  const isSound = bound && !doubt && context.findings.length === findingsBefore;
  const reading = isSound
    ? keepReading(raw, {
        acted,
        platform: context.platform,
        bound,
        controls,
        requisites,
        warnings,
        listed: undefined,
      })
    : undefined;
  return { raw, controls, checked, requisites, reading };
}
