import type { Dialect } from '../../template/dialect.js';
import { requisitesIn, type Written } from '../load/requisite-keys.js';
import type { CompileContext } from '../model/context.js';
import type { Checked, Draft } from '../model/steps.js';
import { boundFor, keepReading, readingOf, type Reading } from './argument-cache.js';
import { bindArguments, prepareArguments } from './arguments.js';
import { readControls, type Controls } from './controls.js';
import { actingOn } from './expand-calls.js';
import { withoutSaltsExtras } from './salt-arguments.js';

/** A step with its arguments checked and prepared, before it has its place in the plan. */
export interface Part {
  readonly draft: Draft;
  readonly controls: Controls;
  readonly checked: Checked;
  readonly requisites: readonly Written[];
  readonly reading: Reading | undefined;
}

export async function partsOf(drafts: readonly Draft[], pass: CompileContext): Promise<Part[]> {
  const parts: Part[] = [];
  let salts: Dialect | undefined;
  for (const draft of drafts) {
    const reading = readingOf(draft, pass);
    const bound = reading && boundFor(draft, reading, pass);
    if (!bound) {
      const { renderer } = draft.file;
      parts.push(await readAnew(draft, renderer.dialect && (salts ??= await renderer.dialect()), pass));
      continue;
    }
    const { acted, controls, requisites, warnings } = reading;
    for (const warning of warnings) pass.warnings.push(warning);
    const checked: Checked = { bound, prepared: bound, content: undefined };
    const own = acted.written ? actingOn(draft, acted.args) : draft;
    const preparing = prepareArguments(own, checked, undefined, pass);
    if (preparing) await preparing;
    parts.push({ draft, controls, checked, requisites, reading });
  }
  return parts;
}

async function readAnew(draft: Draft, dialect: Dialect | undefined, pass: CompileContext): Promise<Part> {
  const [findingsBefore, warningsBefore] = [pass.findings.length, pass.warnings.length];
  const acted = dialect ? withoutSaltsExtras(draft, dialect, pass) : draft;
  const warnings = pass.warnings.slice(warningsBefore);
  const { bound, doubt } = acted.definition ? bindArguments(acted, acted.definition, pass) : {};
  const checked: Checked = { bound, prepared: bound, content: undefined };
  const preparing = prepareArguments(acted, checked, doubt, pass);
  if (preparing) await preparing;
  const controls = readControls(acted, pass);
  const requisites = requisitesIn(draft.args);
  const isSound = bound && !doubt && pass.findings.length === findingsBefore;
  const reading = isSound
    ? keepReading(draft, {
        acted,
        platform: pass.platform,
        bound,
        controls,
        requisites,
        warnings,
        listed: undefined,
      })
    : undefined;
  return { draft, controls, checked, requisites, reading };
}
