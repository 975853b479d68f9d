import { nearest } from '../../input/did-you-mean.js';
import { InputError, type Problem } from '../../input/problem.js';
import type { Migration, Unsupported } from '../../input/unsupported-feature.js';
import type { InventoryHost } from '../../inventory/host.js';
import type { FileRole, SaltProject, TreeReport } from '../../template/front-end.js';
import type { Finding } from '../../template/renderer.js';
import { argumentNames } from '../bind/arguments.js';
import { frontEndOf } from '../load/native-front-end.js';
import { loadSalt } from '../load/new-context.js';
import { stateFileAt, type FoundState } from '../load/state-files.js';
import type { CompileInputs } from '../model/context.js';
import { isPillarFile } from '../tree/pillar-sources.js';
import { templateTree } from '../tree/template-tree.js';
import { CommonFindings, explore, problemKey, distinctProblems, type Trial } from './branches.js';

export interface Validated {
  /** Mistakes only. What is valid in Salt and missing from tssh is in `unsupported`. */
  readonly problems: Problem[];
  readonly unsupported: Unsupported[];
  /** For a tree that has Salt's files. */
  readonly migration?: Migration;
  readonly warnings: Problem[];
  /** How many state files and sources were read. */
  readonly files: number;
  readonly needsFacts: boolean;
  /** The hosts that may have a requisite on another. */
  readonly mayWait: string[];
}

/** The ways in which `validate` compiles the tree. `ofTop` and `ofState` compile for no host in particular. */
interface Trials extends Pick<SaltProject, 'wholeTree' | 'compile' | 'facts'> {
  ofHost(host: InventoryHost): Trial;
  readonly ofTop: Trial;
  ofState(name: string): Trial;
}

/** What all the branches of one trial found. `findings` holds only those that are sure to be mistakes. */
interface BranchReport extends TreeReport {
  /** The findings about a var that the host lacks, by `problemKey`. */
  readonly missingVars: ReadonlyMap<string, Finding>;
  readonly readUnknown: boolean;
  readonly hasWaits: boolean;
  readonly conflicts: readonly Problem[];
}

/** Does the work of `tssh validate`. Salt's code is loaded only for a tree that has Salt's files. */
export async function validateTree(inputs: CompileInputs, trials: Trials): Promise<Validated> {
  const { tree, pillar, inventory, registry } = inputs;
  const { needsFacts, mayWait, conflicts, ...compiled } = await compileEverything(inputs, trials);
  const usesSalt =
    pillar !== undefined ||
    [...tree.list(), ...compiled.filesRead.keys()].some((path) => path.endsWith('.sls'));
  const [first] = pillar ?? [];
  const salt = usesSalt ? await loadSalt(inputs) : undefined;
  const { findings, warnings, filesRead, unsupported, migration } = (await salt?.findUnsupported(compiled, {
    ...trials,
    hosts: inventory.hosts.values(),
    states: templateTree(tree),
    pillar: first && 'files' in first && first.only === undefined ? templateTree(first.files) : undefined,
    isPillar: (shown) => isPillarFile(shown, tree, pillar),
    findFunction(name) {
      const definition = registry.get(name);
      return (
        definition && {
          definition,
          argumentNames: argumentNames(definition),
          isBuiltIn: inputs.builtins.get(name) === definition,
        }
      );
    },
  })) ?? { ...compiled, unsupported: [], migration: undefined };
  // One line may be warned of several times in different words. The last one is kept.
  const byLine = new Map(
    warnings.map((one) => [one.at ? `${one.at.file}:${one.at.line}` : one.message, one]),
  );
  return {
    problems: distinctProblems(findings),
    unsupported,
    ...(migration && { migration }),
    warnings: distinctProblems([...byLine.values(), ...conflicts]),
    files: filesRead.size,
    needsFacts,
    mayWait,
  };
}

/** Compiles every branch for every host, then the top file, and then the state files that no host gets. */
async function compileEverything(
  inputs: CompileInputs,
  trials: Trials,
): Promise<TreeReport & Pick<Validated, 'needsFacts' | 'mayWait'> & { conflicts: Problem[] }> {
  const findings = new Map<string, Finding>();
  const warnings = new Map<string, Problem>();
  const filesRead = new Map<string, FileRole>();
  const timesRead = new Map<string, number>();
  const conflicts = new Map<string, Problem>();
  const add = (found: BranchReport): void => {
    for (const conflict of found.conflicts) conflicts.set(problemKey(conflict), conflict);
    for (const warning of found.warnings) warnings.set(problemKey(warning), warning);
    for (const finding of found.findings) findings.set(problemKey(finding), finding);
    for (const file of found.filesRead.keys()) timesRead.set(file, (timesRead.get(file) ?? 0) + 1);
    mergeRoles(filesRead, found.filesRead);
  };

  let needsFacts = false;
  const mayWait: string[] = [];
  const missingVars = new Map<string, { finding: Finding; hosts: number }>();
  for (const host of inputs.inventory.hosts.values()) {
    const found = await compileBranches(trials.ofHost(host));
    add(found);
    needsFacts ||= found.readUnknown;
    if (found.hasWaits) mayWait.push(host.name);
    for (const [key, finding] of found.missingVars)
      missingVars.set(key, { finding, hosts: (missingVars.get(key)?.hosts ?? 0) + 1 });
  }
  // A branch may use a var that only the hosts that take it have. It is a mistake if all readers of the file lack it.
  for (const [key, { finding, hosts }] of missingVars)
    if (hosts === timesRead.get(finding.at?.file ?? '')) findings.set(key, finding);
  add(await compileBranches(trials.ofTop));

  const unused = new Map<string, BranchReport>();
  const roles = new Map<string, FileRole>();
  for (const path of trials.wholeTree ? inputs.tree.list() : []) {
    const file = stateFileAt(path, inputs);
    if (!file || filesRead.has(file.shown) || isPillarFile(file.shown, inputs.tree, inputs.pillar)) continue;
    if (!(await frontEndOf(file.renderer)).compilesUnusedFiles || !looksLikeState(file, inputs)) continue;
    const found = await compileBranches(trials.ofState(file.sls));
    unused.set(file.shown, found);
    mergeRoles(roles, found.filesRead);
  }
  // An unused file that turns out to be another one's `source` is data, not a state.
  for (const [file, found] of unused) if ((roles.get(file) ?? 'state') === 'state') add(found);

  return {
    findings: [...findings.values()],
    warnings: [...warnings.values()],
    filesRead,
    needsFacts,
    mayWait,
    conflicts: [...conflicts.values()],
  };
}

/** Of a file's several roles, `import` wins over `source`, and `source` over `state`. */
function mergeRoles(roles: Map<string, FileRole>, more: TreeReport['filesRead']): void {
  for (const [file, role] of more)
    if (role === 'import' || (roles.get(file) ?? 'state') === 'state') roles.set(file, role);
}

async function compileBranches(trial: Trial): Promise<BranchReport> {
  const common = new CommonFindings();
  const definite: Finding[] = [];
  const missingVars = new Map<string, Finding>();
  const filesRead = new Map<string, FileRole>();
  const warnings: Problem[] = [];
  let readUnknown = false;
  let hasWaits = false;
  let isCovered = false;
  // No host may take some combination of branches, so a conflict counts only if every trial has it.
  let conflicts: readonly Problem[] | undefined;
  for await (const { context, ...result } of explore(trial)) {
    common.add(context);
    warnings.push(...context.warnings);
    const own = new Set(context.conflicts?.map(problemKey));
    conflicts = (conflicts ?? context.conflicts)?.filter((conflict) => own.has(problemKey(conflict)));
    mergeRoles(filesRead, context.filesRead);
    readUnknown ||= result.readUnknown;
    hasWaits ||= context.waits.length > 0;
    isCovered = result.covered;
    for (const finding of context.findings) {
      if (finding.kind === 'definite') definite.push(finding);
      if (finding.kind === 'variable') missingVars.set(problemKey(finding), finding);
    }
    if (isCovered && !conflicts?.length && common.findings.every(({ kind }) => kind === 'definite')) break;
  }
  const findings = [...(isCovered ? common.findings : []), ...definite];
  return { findings, warnings, filesRead, missingVars, readUnknown, hasWaits, conflicts: conflicts ?? [] };
}

const DIRECTIVE = /^(?:include|extend):/m;
/** A dotted name as a key, or as a value. Alone in a list it is data, such as a file's name. */
const DOTTED_NAME = /(?<![\w./-])[a-z][a-z_]*\.[a-z][a-z_]*(?=["']?[ \t]*(?::|$))/gm;
const LISTED_WORD = /^[ \t]*- +["']?[\w.]+["']?[ \t]*$/gm;

/**
 * Guesses whether a YAML or JSON file that no host gets is a state. It may be plain data, which must not be reported.
 */
function looksLikeState(file: FoundState, { tree, registry }: CompileInputs): boolean {
  if (file.sls === 'top' || file.inTree.split('.').length > 2) return false;
  let text: string;
  try {
    text = tree.readState(file).text;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
  const isFunction = (name: string): boolean =>
    registry.has(name) || nearest(name, registry.keys()) !== undefined;
  return (
    DIRECTIVE.test(text) || [...new Set(text.replace(LISTED_WORD, '').match(DOTTED_NAME))].some(isFunction)
  );
}
