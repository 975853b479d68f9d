import { posix } from 'node:path';
import { didYouMean, nearest } from '../../input/did-you-mean.js';
import { InputError } from '../../input/problem.js';
import type { Value, ValueMap } from '../../input/value.js';
import type { Facts } from '../../platform/api/facts.js';
import { ArgumentError, type Preparation, type TreeFile } from '../../resources/api/state.js';
import type { Assumptions, Renderers } from '../../template/renderer.js';
import { report, type CompileContext } from '../model/context.js';
import { scopeIn } from '../model/instances.js';
import type { BoundStep } from '../model/steps.js';
import { pathInTree, type LocatedFile } from '../tree/tree.js';
import { flawInCommand } from './output-rules.js';
import { notingInputs } from './inputs.js';
import { folderOfTree, lookupsFor } from './step-lookups.js';

const SALT_SCHEME = 'salt://';

/** Limits the cache of resolved source paths, which would grow with the fleet if each host had its own sources. */
const MAX_CACHED_PATHS = 10_000;
const paths = new Map<string, string | undefined>();
const engines = new WeakMap<TreeFile, string | undefined>();

function pathOfSource(reference: string, { inTree }: LocatedFile): string | undefined {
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
  if (paths.size === MAX_CACHED_PATHS) paths.clear();
  paths.set(reference, path);
  return path;
}

function engineOf(file: TreeFile, renderers: Renderers): string | undefined {
  if (!engines.has(file)) {
    const suffix = posix.extname(file.path).toLowerCase();
    engines.set(file, [...renderers].find(([, { sourceSuffixes }]) => sourceSuffixes.includes(suffix))?.[0]);
  }
  return engines.get(file);
}

const ASSUMPTIONS = Symbol('assumptions');

/**
 * The `facts` property when the facts are unknown: reading it records that the plan depends on them. All steps share
 * this getter, because one for each step is slow and keeps the context in memory.
 */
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

/** Builds the second argument of a function's `prepare`: its access to the state tree, templates, facts and vars. */
export function preparationFor(step: BoundStep, context: CompileContext): Preparation {
  const {
    raw,
    validated: { args, partial },
  } = step;
  const { tree, renderers, scope } = context;
  const pathOf = (reference: string): string | undefined =>
    pathOfSource(reference, args.get('source')?.file ?? raw.file);
  const refuseFromHost = (reference: string): void => {
    if (context.fromHosts?.has(reference))
      throw new ArgumentError('source', 'an output cannot name a file or a var of the controller.');
  };
  const pathInside = (reference: string): string => {
    refuseFromHost(reference);
    const path = pathOf(reference);
    if (path !== undefined) return path;
    const roots = tree.shownRoots.join(' or ');
    throw new ArgumentError(
      'source',
      `the source "${reference}" is outside the states folder. Put the file in ${roots}, and name it from there.`,
    );
  };

  const { shared, filesOf, inspectorOf, managedByOthers, managedBelow, variable } = lookupsFor(step, context);
  const preparation: Omit<Preparation, 'facts'> & { facts?: Facts; [ASSUMPTIONS]: Assumptions } = {
    written: Array.from(args.keys()),
    shared,
    filesOf,
    inspectorOf,
    managedByOthers,
    managedBelow,
    variable(path, argument) {
      refuseFromHost(path);
      return variable(path, argument);
    },
    findFolder: (reference, keepLinks) => folderOfTree(pathInside(reference), keepLinks, context),
    findFile(reference) {
      const located = tree.find(pathInside(reference));
      if (located) context.filesRead.set(located.shown, 'source');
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
      // A source sees the parameters of the file that names it, which `extend` and `use` can make another one.
      const named = args.get('source')?.file;
      const own = scopeIn(named && named.absolute !== raw.file.absolute ? named : raw.file, scope);
      const names = extra?.size ? withNames(own.names, extra) : own.names;
      const { deferred, outputs } = scope.templateContext;
      const asked = deferred.references.length;
      const template = await tree.readSourceTemplate(file);
      const { output, findings } = await renderer.renderText(template, {
        assumptions: scope.assumptions,
        templateContext: scope.templateContext,
        names,
        instance: own.instance,
        step: raw,
        open: partial !== undefined,
      });
      for (const finding of findings) report(context, { ...finding, at: finding.at ?? raw.at });
      const isScript =
        deferred.byToken.size > 0 && !outputs && raw.definition?.isShellText?.('source', [], false);
      if (isScript && output === undefined && deferred.references.length > asked) {
        const message = `${file.path} is a script, and its parameters hold an output that Jinja could make shell syntax of. Pass it in "env", or use Handlebars and "quote".`;
        report(context, { message, at: raw.at });
      }
      if (output === undefined || findings.length > 0) throw new InputError('states', []);
      const flaw = isScript && flawInCommand(output, context);
      if (flaw) report(context, { message: `in ${file.path}, ${flaw}`, at: raw.at });
      return context.platform === 'windows' ? output.replace(/\r?\n/g, '\r\n') : output;
    },
    showContent(text) {
      step.content = text;
    },
    [ASSUMPTIONS]: scope.assumptions,
  };
  if (context.facts) preparation.facts = context.facts;
  else Object.defineProperty(preparation, 'facts', NO_FACTS);
  return context.notesInputs
    ? notingInputs(preparation as Preparation, step, scope.templateContext.deferred)
    : (preparation as Preparation);
}
