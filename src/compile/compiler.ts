import type { Problem } from '../input/problem.js';
import { givenFleetFacts } from '../inventory/fleet-facts.js';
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
import { findWatched } from './analyse/watched.js';
import { outlineOf, type Outline } from './link/outline.js';
import { assemble, type Assembly } from './link/assemble.js';
import { newContext, withPillar } from './load/new-context.js';
import { isInTree } from './load/state-files.js';
import { inventoryValue } from './load/template-variables.js';
import { checkReferences, statesFromTop } from './load/top.js';
import type { CompileContext, CompileInputs, CompileTarget } from './model/context.js';
import type { ListedStep, Outside, Plan, Wait } from './model/plan.js';
import { renderText, type RenderedText, type TextRequest } from './render-text.js';
import { openPillar } from './tree/pillar-sources.js';
import { openTree } from './tree/tree.js';

export interface CompilerOptions extends Omit<CompileInputs, 'tree' | 'pillar'> {
  /** The project's folder. Paths in messages are relative to it. */
  readonly root: string;
  /** The states folders. When several have the same file, the first wins. */
  readonly stateRoots: readonly string[];
  /** The folders, files and programs that give hosts their pillar. */
  readonly pillar?: string | readonly string[];
  /** The states to give every host, instead of those in the top file. */
  readonly states?: readonly string[];
}

export type Compiled = { readonly warnings: Problem[]; list(): ListedStep[] } & (
  | {
      readonly ok: true;
      readonly plan: Plan;
      readonly states: Assembly['states'];
      readonly hasWaits: boolean;
      /** Set if requisites name steps that `--state` leaves out. */
      readonly outside: Outside | undefined;
    }
  | { readonly ok: false; readonly problems: Problem[] }
);

export interface Compiler {
  /** Compiles the host's plan. `reader` lets templates query the host; without it, doing so is an error. */
  compile(host: InventoryHost, facts: Facts, reader?: () => Host): Promise<Compiled>;
  /** Renders a template for the host. */
  render(request: TextRequest, host: InventoryHost, facts: Facts, reader?: () => Host): Promise<RenderedText>;
  /** Like `render`, but returns undefined if the result may depend on facts. */
  renderWithoutFacts(request: TextRequest, host: InventoryHost): Promise<RenderedText | undefined>;
  /** Finds, without connecting, the mistakes that the host would meet whatever its facts are. */
  precheck(host: InventoryHost): Promise<Prechecked>;
  /** Returns the labels of the host's steps, or undefined if they may depend on its facts. */
  stepLabels(host: InventoryHost): Promise<Assembly['labels'] | undefined>;
  /** Returns the outline of the host's plan, or undefined if it may depend on its facts. */
  outline(host: InventoryHost): Promise<Outline | undefined>;
  /** Returns each `watch` and `onchanges` on other hosts' steps in the whole tree, whichever hosts get it. */
  watchedSteps(): Promise<Wait[]>;
  /** Whether the tree has a state of this name. */
  hasState(sls: string): boolean;
  /** Finds the mistakes for every host, in every branch, and in the state files that no host gets. */
  validate(facts?: Facts): Promise<Validated>;
}

/**
 * A successful result. It builds the plan on first use, because `tssh compile` only needs the listing. It is a class
 * because V8 keeps an object literal's getter, and with it the whole context, until a full garbage collection.
 */
class Accepted {
  readonly ok = true;
  #plan: Plan | undefined;

  constructor(
    readonly warnings: Problem[],
    readonly list: Assembly['list'],
    readonly states: Assembly['states'],
    readonly hasWaits: boolean,
    readonly outside: Outside | undefined,
    private readonly makePlan: Assembly['plan'],
  ) {}

  get plan(): Plan {
    return (this.#plan ??= this.makePlan());
  }
}

/**
 * Takes every unknown condition as false. With facts, a condition is unknown only after a mistake that is already
 * reported.
 */
const SKIP_UNKNOWN: Assumptions = { decide: () => false, noteUnknown: () => undefined };

/** Create one compiler for each run: it caches the files that it reads, and does not notice changes to them. */
export function createCompiler({ root, stateRoots, pillar, states, ...given }: CompilerOptions): Compiler {
  const inputs: CompileInputs = {
    ...given,
    tree: openTree(root, stateRoots),
    pillar: pillar === undefined ? undefined : openPillar(root, [pillar].flat()),
  };
  const inventoryNames = inventoryValue(inputs.inventory);
  const proven = new Set<string>();
  let watched: Promise<Wait[]> | undefined;
  let preloading: Promise<void> | undefined;

  const begin = (target: CompileTarget, assumptions: Assumptions): Promise<CompileContext> =>
    withPillar(newContext(inputs, target, assumptions, inventoryNames));
  const statesOf = async (context: CompileContext): Promise<StateReference[]> =>
    states?.map((name) => ({ name })) ?? (await statesFromTop(context));
  async function assembleHost(context: CompileContext): Promise<Assembly> {
    if (!states) return assemble(await statesFromTop(context), context);
    return assemble(await statesOf(context), context, async (requisites, own) => {
      const { linkOutside } = await import('./outside/link-outside.js');
      const { host, facts, reader, fleetFacts, platform, scope } = context;
      const ofTop = await begin({ host, facts, reader, fleetFacts, platform }, scope.assumptions);
      return linkOutside(requisites, { chosen: states, own, context, ofTop });
    });
  }
  const trial =
    (target: CompileTarget, work: (context: CompileContext) => Promise<unknown>): Trial =>
    async (assumptions) => {
      const context = await begin(target, assumptions);
      await work(context);
      return context;
    };
  const ofHost = (host: InventoryHost): Trial => trial({ host, platform: host.platform }, assembleHost);
  const ofState = (name: string): Trial =>
    trial({}, async (context) =>
      assemble(name === 'top' ? await statesFromTop(context) : [{ name, unknown: 'all' }], context),
    );
  const withConflicts = (target: CompileTarget, name?: string): Trial =>
    trial(target, async (context) => {
      const { conflicts } = await (name === undefined
        ? assembleHost(context)
        : assemble([{ name, unknown: 'required' }], context));
      context.conflicts = await conflicts();
    });
  async function withFacts(
    host: InventoryHost,
    facts: Facts,
    reader?: () => Host,
    fleetFacts = inputs.fleetFacts,
  ): Promise<Assembly & { context: CompileContext }> {
    const context = await begin(
      { host, facts, reader, fleetFacts, platform: host.platform ?? platformOf(facts) },
      SKIP_UNKNOWN,
    );
    return { ...(await assembleHost(context)), context };
  }
  /** Returns undefined if the host's facts may change which steps it has. */
  async function withoutFacts(
    host: InventoryHost,
  ): Promise<(Assembly & { context: CompileContext }) | undefined> {
    const undecided = new Set<object>();
    const assumptions = { ...SKIP_UNKNOWN, decide: (site: object) => Boolean(undecided.add(site)) };
    const context = await begin({ host, platform: host.platform }, assumptions);
    const assembly = await assembleHost(context);
    const isOpen = undecided.size > 0 || context.incomplete || context.unrendered || context.misrendered;
    return isOpen ? undefined : { ...assembly, context };
  }

  return {
    async compile(host, facts, reader) {
      const { context, plan, list, conflicts, outside, states: read } = await withFacts(host, facts, reader);
      const warnings = distinctProblems([...context.warnings, ...(await conflicts())]);
      if (context.findings.length > 0)
        return { ok: false, problems: distinctProblems(context.findings), warnings, list };
      if (context.unrendered) throw new Error('A state file did not render, and gave no reason.');
      return new Accepted(warnings, list, read, context.waits.length > 0, outside, plan);
    },
    async render(request, host, facts, reader) {
      const target = {
        host,
        facts,
        reader,
        fleetFacts: inputs.fleetFacts,
        platform: host.platform ?? platformOf(facts),
      };
      return renderText(request, await begin(target, SKIP_UNKNOWN));
    },
    async renderWithoutFacts(request, host) {
      let isOpen = false as boolean;
      const noteUnknown = (): boolean => (isOpen = true);
      const context = await begin(
        { host, platform: host.platform },
        { noteUnknown, decide: () => !noteUnknown() },
      );
      const rendered = await renderText(request, context);
      return isOpen || (rendered.text === undefined && rendered.problems.length === 0) ? undefined : rendered;
    },
    async precheck(host) {
      const prechecked = await findCertainProblems(ofHost(host), proven);
      if (prechecked.needsFacts) await (preloading ??= preloadJinja(inputs));
      return prechecked;
    },
    async stepLabels(host) {
      const steps = (await withoutFacts(host))?.labels;
      return steps?.some(({ id }) => isUnknownText(id)) ? undefined : steps;
    },
    async outline(host) {
      const assembly = await withoutFacts(host);
      if (!assembly || assembly.context.findings.length > 0) return undefined;
      const plan = assembly.plan();
      const keys = [...plan, ...assembly.context.waits].map(({ key }) => key);
      return keys.some(isUnknownText) ? undefined : outlineOf(plan, assembly.states);
    },
    watchedSteps: () => (watched ??= findWatched(inputs, ofState)),
    hasState: (sls) => isInTree(sls, inputs),
    validate: (given) =>
      validateTree(inputs, {
        facts: given,
        wholeTree: states === undefined,
        ofHost: (host) => withConflicts({ host, platform: host.platform }),
        ofTop: trial({}, async (context) => {
          checkReferences(await statesOf(context), context);
        }),
        ofState: (name) => withConflicts({}, name),
        compile: async (host, facts) =>
          (await withFacts(host, facts, undefined, givenFleetFacts(facts))).context,
      }),
  };
}

const platformOf = ({ kernel, os_family: family }: Facts): PlatformName =>
  kernel === 'Windows' || family === 'Windows' ? 'windows' : 'posix';
