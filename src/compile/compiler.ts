import { statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { Problem } from '../input/problem.js';
import type { InventoryHost } from '../inventory/host.js';
import type { Facts, PlatformName } from '../platform/api/facts.js';
import type { Host } from '../platform/api/host.js';
import type { StateReference } from '../template/front-end.js';
import type { Assumptions } from '../template/renderer.js';
import { isUnknownText } from '../template/unknown.js';
import { distinctProblems, type Trial } from './analyse/branches.js';
import { findCertainProblems, type Prechecked } from './analyse/precheck.js';
import { preloadJinja } from './analyse/preload.js';
import { validateTree, type Validated } from './analyse/validate.js';
import { assemble, type Assembly } from './link/assemble.js';
import { newContext, withPillar } from './load/new-context.js';
import { findStates } from './load/state-files.js';
import { inventoryValue } from './load/template-variables.js';
import { statesFromTop } from './load/top.js';
import type { CompileContext, CompileInputs, CompileTarget } from './model/context.js';
import type { ListedStep, Plan } from './model/plan.js';
import { openTree } from './tree/tree.js';

export interface CompilerOptions extends Omit<CompileInputs, 'tree' | 'pillar'> {
  /** The user's folder, from which paths are shown. */
  readonly root: string;
  /** The first that has a file wins. */
  readonly stateRoots: readonly string[];
  /** A Salt pillar tree, or one file of pillar for every host. */
  readonly pillar?: string;
  /** Given to every host, instead of what the top file says. */
  readonly states?: readonly string[];
}

export type Compiled = { readonly warnings: Problem[]; list(): ListedStep[] } & (
  { readonly ok: true; readonly plan: Plan } | { readonly ok: false; readonly problems: Problem[] }
);

export interface Compiler {
  /** Without `reader`, a template that asks the host is an error. */
  compile(host: InventoryHost, facts: Facts, reader?: () => Host): Promise<Compiled>;
  /** All that is wrong for this host whatever its facts are. */
  precheck(host: InventoryHost): Promise<Prechecked>;
  /** The ids of the host's steps. Undefined where its facts may decide them. */
  stepIds(host: InventoryHost): Promise<string[] | undefined>;
  /** All that is wrong for any host, in any branch, or in a state file that no host gets. */
  validate(): Promise<Validated>;
}

/** A listing needs no plan. As a getter of an object literal, it would keep its pass until a full collection. */
class Accepted {
  readonly ok = true;
  #plan: Plan | undefined;

  constructor(
    readonly warnings: Problem[],
    readonly list: Assembly['list'],
    private readonly makePlan: Assembly['plan'],
  ) {}

  get plan(): Plan {
    return (this.#plan ??= this.makePlan());
  }
}

/** With facts at hand, only a mistake that is already reported leaves a condition unknown. */
const SKIP_UNKNOWN: Assumptions = { decide: () => false, noteUnknown: () => undefined };

/** One a run: it keeps the files that it has read. */
export function createCompiler({ root, stateRoots, pillar, states, ...given }: CompilerOptions): Compiler {
  const inputs: CompileInputs = {
    ...given,
    tree: openTree(root, stateRoots),
    pillar: openPillar(root, pillar),
  };
  const inventoryNames = inventoryValue(inputs.inventory);
  const proven = new Set<string>();
  let preloading: Promise<void> | undefined;

  const begin = (target: CompileTarget, assumptions: Assumptions): Promise<CompileContext> =>
    withPillar(newContext(inputs, target, assumptions, inventoryNames));
  const statesOf = async (context: CompileContext): Promise<StateReference[]> =>
    states?.map((name) => ({ name })) ?? (await statesFromTop(context));
  const trial =
    (target: CompileTarget, work: (context: CompileContext) => Promise<unknown>): Trial =>
    async (assumptions) => {
      const context = await begin(target, assumptions);
      await work(context);
      return context;
    };
  const ofHost = (host: InventoryHost): Trial =>
    trial({ host, platform: host.platform }, async (context) => assemble(await statesOf(context), context));
  async function withFacts(
    host: InventoryHost,
    facts: Facts,
    reader?: () => Host,
  ): Promise<Assembly & { context: CompileContext }> {
    const context = await begin(
      { host, facts, reader, platform: host.platform ?? platformOf(facts) },
      SKIP_UNKNOWN,
    );
    return { ...(await assemble(await statesOf(context), context)), context };
  }

  return {
    async compile(host, facts, reader) {
      const { context, plan, list } = await withFacts(host, facts, reader);
      const warnings = distinctProblems(context.warnings);
      if (context.findings.length > 0)
        return { ok: false, problems: distinctProblems(context.findings), warnings, list };
      if (context.unrendered) throw new Error('A state file did not render, and gave no reason.');
      return new Accepted(warnings, list, plan);
    },
    async precheck(host) {
      const prechecked = await findCertainProblems(ofHost(host), proven);
      if (prechecked.needsFacts) await (preloading ??= preloadJinja(inputs));
      return prechecked;
    },
    async stepIds(host) {
      const undecided = new Set<object>();
      const assumptions = { ...SKIP_UNKNOWN, decide: (site: object) => Boolean(undecided.add(site)) };
      const context = await begin({ host, platform: host.platform }, assumptions);
      const ids = (await assemble(await statesOf(context), context)).list().map(({ id }) => id);
      const isOpen = undecided.size > 0 || context.incomplete || context.unrendered || context.misrendered;
      return isOpen || ids.some(isUnknownText) ? undefined : ids;
    },
    validate: () =>
      validateTree(inputs, {
        wholeTree: states === undefined,
        ofHost,
        ofTop: trial({}, async (context) =>
          (await statesOf(context)).flatMap((state) => findStates(state, undefined, context)),
        ),
        ofState: (name) => trial({}, (context) => assemble([{ name }], context)),
        compile: async (host, facts) => (await withFacts(host, facts)).context,
      }),
  };
}

function openPillar(root: string, path: string | undefined): CompileInputs['pillar'] {
  if (path === undefined) return undefined;
  if (statSync(resolve(root, path)).isDirectory()) return { tree: openTree(root, [path]) };
  return { tree: openTree(root, [dirname(path)]), only: basename(path) };
}

const platformOf = ({ kernel, os_family: family }: Facts): PlatformName =>
  kernel === 'Windows' || family === 'Windows' ? 'windows' : 'posix';
