import type { Inventory, InventoryHost } from '../inventory/host.js';
import type { Facts, PlatformName } from '../platform/facts.js';
import type { StateRegistry } from '../resources/state.js';
import type { Problem } from '../source/problem.js';
import type { Assumptions, Renderers } from '../template/renderer.js';
import { isUnknownText } from '../template/unknown.js';
import { assemble } from './assemble.js';
import { distinct, type Walk } from './branches.js';
import { inventoryValue, templateNames } from './names.js';
import type { Pass, Project, Subject } from './pass.js';
import type { ListedStep, Plan } from './plan.js';
import { findCertainProblems, type Prechecked } from './precheck.js';
import { findState, type StateReference } from './state-files.js';
import { statesFromTop } from './top.js';
import { openTree } from './tree.js';
import { validateTree, type Validated } from './validate.js';

export interface CompilerOptions {
  /** The user's folder, from which paths are shown. */
  readonly root: string;
  /** The first that has a file wins. */
  readonly stateRoots: readonly string[];
  readonly inventory: Inventory;
  readonly registry: StateRegistry;
  readonly renderers: Renderers;
  /** Given to every host, instead of what the top file says. */
  readonly states?: readonly string[];
}

export type Compiled =
  | { readonly ok: true; readonly plan: Plan; list(): ListedStep[] }
  | { readonly ok: false; readonly problems: Problem[]; list(): ListedStep[] };

export interface Compiler {
  compile(host: InventoryHost, facts: Facts): Promise<Compiled>;
  /** All that is wrong for this host whatever its facts are. */
  precheck(host: InventoryHost): Promise<Prechecked>;
  /** The ids of the host's steps. Undefined where its facts may decide them. */
  stepIds(host: InventoryHost): Promise<string[] | undefined>;
  /** All that is wrong for any host, in any branch, or in a state file that no host gets. */
  validate(): Promise<Validated>;
}

/** With facts at hand, only a mistake that is already reported leaves a condition unknown. */
const SKIP_UNKNOWN: Assumptions = { decide: () => false, noteUnknown: () => undefined };

/** One a run: it keeps the files that it has read. */
export function createCompiler({
  root,
  stateRoots,
  inventory,
  registry,
  renderers,
  states,
}: CompilerOptions): Compiler {
  const project: Project = { tree: openTree(root, stateRoots), inventory, registry, renderers };
  const inventoryNames = inventoryValue(inventory);
  const proven = new Set<string>();

  const begin = (subject: Subject, assumptions: Assumptions): Pass => ({
    ...project,
    ...subject,
    scope: { names: templateNames(subject, inventoryNames), assumptions },
    findings: [],
    filesRead: new Map(),
    // Without a host, there is no telling which other states the top file brings.
    incomplete: !subject.host,
    unrendered: false,
    misrendered: false,
  });
  const statesOf = async (pass: Pass): Promise<StateReference[]> =>
    states?.map((name) => ({ name })) ?? (await statesFromTop(pass));
  const walk =
    (subject: Subject, work: (pass: Pass) => Promise<unknown>): Walk =>
    async (assumptions) => {
      const pass = begin(subject, assumptions);
      await work(pass);
      return pass;
    };
  const ofHost = (host: InventoryHost): Walk =>
    walk({ host, platform: host.platform }, async (pass) => assemble(await statesOf(pass), pass));

  return {
    async compile(host, facts) {
      const pass = begin({ host, facts, platform: host.platform ?? platformOf(facts) }, SKIP_UNKNOWN);
      const { plan, list } = await assemble(await statesOf(pass), pass);
      if (pass.findings.length > 0) return { ok: false, problems: distinct(pass.findings), list };
      return { ok: true, plan: plan(), list };
    },
    precheck: (host) => findCertainProblems(ofHost(host), proven),
    async stepIds(host) {
      const undecided = new Set<object>();
      const assumptions = { ...SKIP_UNKNOWN, decide: (site: object) => Boolean(undecided.add(site)) };
      const pass = begin({ host, platform: host.platform }, assumptions);
      const ids = (await assemble(await statesOf(pass), pass)).list().map(({ id }) => id);
      const isOpen = undecided.size > 0 || pass.incomplete || pass.unrendered || pass.misrendered;
      return isOpen || ids.some(isUnknownText) ? undefined : ids;
    },
    validate: () =>
      validateTree(project, {
        ofHost,
        wholeTree: states === undefined,
        ofTop: walk({}, async (pass) =>
          (await statesOf(pass)).map((state) => findState(state, undefined, pass)),
        ),
        ofState: (name) => walk({}, (pass) => assemble([{ name }], pass)),
      }),
  };
}

const platformOf = ({ kernel, os_family: family }: Facts): PlatformName =>
  kernel === 'Windows' || family === 'Windows' ? 'windows' : 'posix';
