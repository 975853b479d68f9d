import { nearest } from '../../input/did-you-mean.js';
import { InputError, type Problem } from '../../input/problem.js';
import type { InventoryHost } from '../../inventory/host.js';
import type { Finding } from '../../template/renderer.js';
import { stateFileAt } from '../load/state-files.js';
import type { CompileInputs } from '../model/context.js';
import type { StateFile } from '../model/declarations.js';
import { CommonFindings, explore, problemKey, type Trial } from './branches.js';

export interface TreeReport {
  readonly findings: readonly Finding[];
  readonly warnings: readonly Problem[];
  readonly filesRead: ReadonlySet<string>;
  /** Those of them that are Jinja. */
  readonly jinjaRead: ReadonlySet<string>;
  readonly needsFacts: boolean;
}

export interface Trials {
  ofHost(host: InventoryHost): Trial;
  /** False where states were named: the files that they do not reach are then left alone. */
  readonly wholeTree: boolean;
  /** Only the top file, for no host in particular. */
  readonly ofTop: Trial;
  /** One state, for no host in particular. */
  ofState(name: string): Trial;
}

interface Survey {
  /** What every route brings out, and what is wrong on whichever route comes to it. */
  readonly certain: readonly Finding[];
  /** The vars that some route lacks, by `keyOf`. */
  readonly lacking: ReadonlyMap<string, Finding>;
  readonly filesRead: ReadonlySet<string>;
  readonly sourcesRead: ReadonlySet<string>;
  readonly jinjaRead: ReadonlySet<string>;
  readonly warnings: readonly Problem[];
  readonly readUnknown: boolean;
}

/** Checks every branch for every host, and then the state files that none of them reaches. */
export async function validateTree(inputs: CompileInputs, trials: Trials): Promise<TreeReport> {
  const findings = new Map<string, Finding>();
  const readers = new Map<string, number>();
  const missingVars = new Map<string, { finding: Finding; hosts: number }>();
  const warnings = new Map<string, Problem>();
  const jinjaRead = new Set<string>();
  const take = ({ certain, filesRead, ...more }: Survey): void => {
    for (const warning of more.warnings) warnings.set(problemKey(warning), warning);
    for (const file of more.jinjaRead) jinjaRead.add(file);
    for (const finding of certain) findings.set(problemKey(finding), finding);
    for (const file of filesRead) readers.set(file, (readers.get(file) ?? 0) + 1);
  };

  let needsFacts = false;
  for (const host of inputs.inventory.hosts.values()) {
    const surveyed = await survey(trials.ofHost(host));
    take(surveyed);
    needsFacts ||= surveyed.readUnknown;
    for (const [key, finding] of surveyed.lacking)
      missingVars.set(key, { finding, hosts: (missingVars.get(key)?.hosts ?? 0) + 1 });
  }
  // A branch for some hosts may use a var that only they have. If none has it, it is a mistake.
  for (const [key, { finding, hosts }] of missingVars) {
    if (hosts === readers.get(finding.at?.file ?? '')) findings.set(key, finding);
  }
  take(await survey(trials.ofTop));

  const unused = new Map<StateFile, Survey>();
  for (const path of trials.wholeTree ? inputs.tree.list() : []) {
    const file = stateFileAt(path, inputs);
    if (!file || readers.has(file.shown) || !looksLikeState(file, inputs)) continue;
    unused.set(file, await survey(trials.ofState(file.sls)));
  }
  const sources = new Set([...unused.values()].flatMap(({ sourcesRead }) => [...sourcesRead]));
  for (const [file, surveyed] of unused) if (!sources.has(file.shown)) take(surveyed);

  return {
    findings: [...findings.values()],
    warnings: [...warnings.values()],
    filesRead: new Set(readers.keys()),
    jinjaRead,
    needsFacts,
  };
}

async function survey(trial: Trial): Promise<Survey> {
  const common = new CommonFindings();
  const definite: Finding[] = [];
  const lacking = new Map<string, Finding>();
  const filesRead = new Set<string>();
  const sourcesRead = new Set<string>();
  const jinjaRead = new Set<string>();
  const warnings: Problem[] = [];
  let readUnknown = false;
  let isCovered = false;
  for await (const result of explore(trial)) {
    const { context } = result;
    common.add(context);
    warnings.push(...context.warnings);
    readUnknown ||= result.readUnknown;
    isCovered = result.covered;
    for (const [file, role] of context.filesRead) {
      filesRead.add(file);
      if (role !== 'state') sourcesRead.add(file);
      if (role === 'import' || file.endsWith('.sls')) jinjaRead.add(file);
    }
    for (const finding of context.findings) {
      if (finding.kind === 'definite') definite.push(finding);
      if (finding.kind === 'variable') lacking.set(problemKey(finding), finding);
    }
    if (isCovered && common.findings.every(({ kind }) => kind === 'definite')) break;
  }
  return {
    certain: [...(isCovered ? common.findings : []), ...definite],
    lacking,
    filesRead,
    sourcesRead,
    jinjaRead,
    warnings,
    readUnknown,
  };
}

const DIRECTIVE = /^(?:include|extend):/m;
const DOTTED_NAME = /(?<![\w./-])[a-z][a-z_]*\.[a-z][a-z_]*(?=["']?[ \t]*(?::|$))/gm;

/** A YAML or JSON file that nothing reaches may be data, which is not ours to judge. */
function looksLikeState(file: StateFile, { tree, registry }: CompileInputs): boolean {
  // Salt's files are surveyed without rendering.
  if (file.renderer.dialect || file.sls === 'top' || file.inTree.split('.').length > 2) return false;
  let text: string;
  try {
    text = tree.readState(file).text;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
  const isFunction = (name: string): boolean =>
    registry.has(name) || nearest(name, registry.keys()) !== undefined;
  return DIRECTIVE.test(text) || [...new Set(text.match(DOTTED_NAME))].some(isFunction);
}
