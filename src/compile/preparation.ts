import { posix } from 'node:path';
import { ArgumentError, type Preparation } from '../resources/state.js';
import { didYouMean, nearest } from '../source/nearest.js';
import { InputError } from '../source/problem.js';
import type { Value, ValueMap } from '../source/value.js';
import type { Draft } from './drafts.js';
import { report, type Pass } from './pass.js';
import { folderOfTree, surroundingsOf } from './step-surroundings.js';
import { pathInTree } from './tree.js';

const SALT_SCHEME = 'salt://';

function withNames(names: ValueMap, extra: ValueMap): ValueMap {
  const all = new Map<string, Value>();
  for (const some of [names, extra]) for (const [name, value] of some) all.set(name, value);
  return all;
}

/** With `partial`, some arguments were left out as unknown, and a template may be given more names. */
export function preparationFor(
  draft: Draft,
  partial: boolean,
  showContent: (text: string) => void,
  pass: Pass,
): Preparation {
  const { tree, renderers, scope } = pass;
  const folder = posix.dirname((draft.args.get('source')?.file ?? draft.file).inTree);
  const isRelative = (reference: string): boolean => /^\.\.?\//.test(reference);
  const pathOf = (reference: string): string | undefined =>
    reference.startsWith(SALT_SCHEME)
      ? pathInTree('.', reference.slice(SALT_SCHEME.length).replace(/^\/+|\?saltenv=base$/g, ''))
      : pathInTree(isRelative(reference) ? folder : '.', reference);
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
  const preparation: Preparation = {
    facts: pass.facts,
    written: [...draft.args.keys()],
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
    engineFor: ({ path }) =>
      [...renderers].find(([, { sourceSuffixes }]) => sourceSuffixes.includes(posix.extname(path)))?.[0],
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
  };
  // An object with a getter is slow to make, and only the absence of facts has to be noticed.
  return pass.facts
    ? preparation
    : Object.defineProperty(preparation, 'facts', { get: () => scope.assumptions.noteUnknown() });
}
