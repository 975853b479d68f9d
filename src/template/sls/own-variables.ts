// The variables that tssh gives Jinja beside Salt's: `vars`, `host` and `params`.
import { InputError } from '../../input/problem.js';
import type { PyValue } from '../../python/index.js';
import { NeedsFacts, type Minion } from '../../salt/minion.js';
import { pythonOfValue } from '../../salt/python-values.js';
import { textOf } from '../handlebars/values.js';
import { identityOf } from '../host-values.js';
import type { Scope, TemplateFile } from '../renderer.js';
import { hasUnknownPart } from '../unknown.js';

/** A Salt template may have an optional variable `host` or `vars` of its own, which must stay undefined when not given. */
const TESTED = /(?<![\w.])(host|vars)\s*(?:is\s+(?:not\s+)?(?:un)?defined|\|\s*d(?:efault)?\b)/g;
const MAY_READ_PARAMS = /\bparams\b|\{%[-+]?\s*(?:include|import|from|extends)\b/;

const usages = new WeakMap<TemplateFile, { tested: string[]; mayReadParams: boolean }>();

export function ownVariables(file: TemplateFile, minion: Minion, scope: Scope): Map<string, PyValue> {
  const usage = usages.get(file) ?? {
    tested: [...file.text.matchAll(TESTED)].map(([, name = '']) => name),
    mayReadParams: MAY_READ_PARAMS.test(file.text),
  };
  usages.set(file, usage);
  const variables = new Map<string, PyValue>()
    .set('vars', minion.pillar)
    .set('host', pythonOfValue(new Map(identityOf(minion.host))));
  for (const name of usage.tested) variables.delete(name);
  const params = usage.mayReadParams ? paramsOf(file, scope) : undefined;
  return params === undefined ? variables : variables.set('params', params);
}

/** Jinja cannot go on with an unknown value. A source is rendered again when the facts or outputs are there. */
function paramsOf({ path }: TemplateFile, { names, step, templateContext }: Scope): PyValue | undefined {
  const params = names.get('params');
  const { deferred, outputs } = templateContext;
  if (!params) return undefined;
  if (outputs) return pythonOfValue(deferred.resolve(params, outputs, textOf));
  if (!hasUnknownPart(params)) return pythonOfValue(params);
  if (deferred.noteRead(params) && !step) {
    const message = `${path} cannot take an output as a parameter, because Jinja writes values into its YAML. Use a .yaml state.`;
    throw new InputError('states', { message, at: deferred.within(params)[0]?.needs[0]?.at });
  }
  throw new NeedsFacts();
}
