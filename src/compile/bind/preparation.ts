import { posix } from 'node:path';
import { didYouMean, nearest } from '../../input/did-you-mean.js';
import { InputError } from '../../input/problem.js';
import type { Value, ValueMap } from '../../input/value.js';
import type { Facts } from '../../platform/api/facts.js';
import { ArgumentError, type Preparation, type TreeFile } from '../../resources/api/state.js';
import type { Assumptions, Renderers } from '../../template/renderer.js';
import { report, type CompileContext } from '../model/context.js';
import type { Draft } from '../model/steps.js';
import { pathInTree, type Located } from '../tree/tree.js';
import { folderOfTree, surroundingsOf } from './step-surroundings.js';

const SALT_SCHEME = 'salt://';

/** A tree names few sources, unless each host has its own. */
const PATHS_KEPT = 10_000;
const paths = new Map<string, string | undefined>();
const engines = new WeakMap<TreeFile, string | undefined>();

function pathOfSource(reference: string, { inTree }: Located): string | undefined {
  const known = paths.get(reference);
  if (known !== undefined) return known;
  if (reference.startsWith('./') || reference.startsWith('../'))
    return pathInTree(posix.dirname(inTree), reference);
  const path = pathInTree(
    '.',
    reference.startsWith(SALT_SCHEME)
      ? reference.slice(SALT_SCHEME.length).replace(/^\/+|\?saltenv=base$/g, '')
      : reference,
  );
  if (paths.size === PATHS_KEPT) paths.clear();
  paths.set(reference, path);
  return path;
}

function engineOf(file: TreeFile, renderers: Renderers): string | undefined {
  if (!engines.has(file)) {
    const suffix = posix.extname(file.path);
    engines.set(file, [...renderers].find(([, { sourceSuffixes }]) => sourceSuffixes.includes(suffix))?.[0]);
  }
  return engines.get(file);
}

const ASSUMPTIONS = Symbol('assumptions');

/** Notices that the facts were asked for. A getter made for each step would be slow, and outlive its pass. */
const NO_FACTS: PropertyDescriptor = {
  enumerable: true,
  get(this: { [ASSUMPTIONS]: Assumptions }): undefined {
    this[ASSUMPTIONS].noteUnknown();
  },
};

function withNames(names: ValueMap, extra: ValueMap): ValueMap {
  const all = new Map<string, Value>();
  const add = (value: Value, name: string): unknown => all.set(name, value);
  names.forEach(add);
  extra.forEach(add);
  return all;
}

/** With `partial`, some arguments were left out as unknown, and a template may be given more names. */
export function preparationFor(
  draft: Draft,
  partial: boolean,
  showContent: (text: string) => void,
  pass: CompileContext,
): Preparation {
  const { tree, renderers, scope } = pass;
  const pathOf = (reference: string): string | undefined =>
    pathOfSource(reference, draft.args.get('source')?.file ?? draft.file);
  const pathInside = (reference: string): string => {
    const path = pathOf(reference);
    if (path !== undefined) return path;
    const roots = tree.shownRoots.join(' or ');
    throw new ArgumentError(
      'source',
      `the source "${reference}" is outside the states folder. Put the file in ${roots}, and name it from there.`,
    );
  };

  const { shared, managedByOthers, variable } = surroundingsOf(draft, pass);
  const preparation: Omit<Preparation, 'facts'> & { facts?: Facts; [ASSUMPTIONS]: Assumptions } = {
    written: Array.from(draft.args.keys()),
    shared,
    managedByOthers,
    variable,
    findFolder: (reference, keepLinks) => folderOfTree(pathInside(reference), keepLinks, pass),
    findFile(reference) {
      const located = tree.find(pathInside(reference));
      if (located) pass.filesRead.set(located.shown, 'source');
      return located && tree.readSource(located);
    },
    nearestFile(reference) {
      const path = pathOf(reference) ?? reference;
      const namesake = (file: string): boolean => posix.basename(file) === posix.basename(path);
      const files = tree.list();
      return files.find((file) => file === `${path}.hbs`) ?? nearest(path, files) ?? files.find(namesake);
    },
    engineFor: (file) => engineOf(file, renderers),
    async render(file, engine, extra) {
      const renderer = renderers.get(engine);
      if (!renderer) {
        const hint = didYouMean(engine, renderers.keys()) || ` Use ${[...renderers.keys()].join(' or ')}.`;
        throw new ArgumentError('template', `the template engine "${engine}" is not supported.${hint}`);
      }
      const names = extra?.size ? withNames(scope.names, extra) : scope.names;
      const template = await tree.readSourceTemplate(file);
      const step = { name: draft.name, args: draft.written ?? draft.args };
      if (renderer.dialect) pass.filesRead.set(file.path, 'import');
      const { output, findings } = await renderer.renderText(template, {
        assumptions: scope.assumptions,
        surroundings: scope.surroundings,
        names,
        step,
        open: partial,
      });
      for (const finding of findings) report(pass, { ...finding, at: finding.at ?? draft.at });
      if (output === undefined || findings.length > 0) throw new InputError('states', []);
      return pass.platform === 'windows' ? output.replace(/\r?\n/g, '\r\n') : output;
    },
    showContent,
    [ASSUMPTIONS]: scope.assumptions,
  };
  if (pass.facts) preparation.facts = pass.facts;
  else Object.defineProperty(preparation, 'facts', NO_FACTS);
  return preparation as Preparation;
}
