import { InputError } from '../../input/problem.js';
import type { UnsupportedFeature } from '../../input/unsupported-feature.js';
import type { SaltFrontEnd } from '../../template/front-end.js';
import type { Finding, TemplateFile } from '../../template/renderer.js';
import { CONTROL_NAMES } from '../bind/controls.js';
import type { CompileContext } from '../model/context.js';
import type { LocatedFile, Tree } from '../tree/tree.js';

/** Something of Salt's that a tree uses and tssh lacks, with every line that uses it. */
export interface Unsupported extends UnsupportedFeature {
  readonly count: number;
  readonly places: readonly { readonly file: string; readonly line: number }[];
}

/** A file that nothing is seen to render is taken for Jinja if its name or its text says so. */
const JINJA_NAME = /\.(?:sls|jinja2?|j2)$/;
const JINJA_TEXT = /\{[{%][^\n]*\b(?:salt|pillar|grains)[.[]/;
/** Formulas keep example pillars among their states. */
const PILLAR_FOLDER = /(?:^|\/)pillars?\//;

/**
 * What Salt's files need in any of their branches, read without rendering. `rendered` are the files that Jinja
 * was seen to read, and with `wholeTree` all others are looked at too.
 */
export function surveySaltFiles(
  dialect: SaltFrontEnd,
  context: CompileContext,
  rendered: ReadonlySet<string>,
  wholeTree: boolean,
): Finding[] {
  const survey = (tree: Tree, holdsStates: boolean): Finding[] =>
    tree.list().flatMap((path) => {
      const located = tree.find(path);
      const isReached = located !== undefined && rendered.has(located.shown);
      const file = located && (isReached || wholeTree) ? textOf(located, tree) : undefined;
      if (!file) return [];
      const isCertain = isReached || JINJA_NAME.test(path);
      if (!isCertain && (/\.(?:md|rst|example)$/.test(path) || !JINJA_TEXT.test(file.text))) return [];
      const { calls, findings } = dialect.survey(file);
      const isState = holdsStates && path !== 'top.sls' && (isReached || !PILLAR_FOLDER.test(path));
      return [
        ...findings.filter(({ unsupported }) => isCertain || unsupported),
        ...(isState ? calls.flatMap((call) => judgeCall(call, dialect, context)) : []),
      ];
    });
  const { tree, pillar } = context;
  return [...survey(tree, true), ...(pillar && pillar.only === undefined ? survey(pillar.tree, false) : [])];
}

function textOf(located: LocatedFile, tree: Tree): TemplateFile | undefined {
  try {
    return tree.readState(located);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

type MentionedCall = ReturnType<SaltFrontEnd['survey']>['calls'][number];

function judgeCall(
  { id, name, at, args }: MentionedCall,
  dialect: SaltFrontEnd,
  context: CompileContext,
): Finding[] {
  const shape = context.registry.get(name)?.schema.shape;
  if (!shape)
    return [
      { message: `there is no state function "${name}".`, at, unsupported: { kind: 'state function', name } },
    ];
  const given = args.get('name')?.node;
  const step = { function: name, name: given?.kind === 'scalar' ? given.scalar.text : id, at };
  const { lacking, ignored } = dialect.adaptArguments(
    step,
    args,
    (key) => Object.hasOwn(shape, key) || CONTROL_NAMES.includes(key),
  );
  context.warnings.push(...ignored);
  return lacking;
}

/** The most used first. */
export function tallyGaps(findings: readonly Finding[]): Unsupported[] {
  const byName = new Map<
    string,
    { unsupported: UnsupportedFeature; places: Map<string, Unsupported['places'][number]> }
  >();
  for (const { unsupported, at } of findings) {
    if (!unsupported || !at) continue;
    const key = `${unsupported.kind} ${unsupported.name}`;
    const tally = byName.get(key) ?? {
      unsupported,
      places: new Map<string, Unsupported['places'][number]>(),
    };
    byName.set(key, tally);
    tally.places.set(`${at.file}:${at.line}`, { file: at.file, line: at.line });
  }
  return [...byName.values()]
    .map(({ unsupported, places }) => ({ ...unsupported, count: places.size, places: [...places.values()] }))
    .sort((a, b) => b.count - a.count || a.name.localeCompare(b.name));
}
