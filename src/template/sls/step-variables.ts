import { update } from '../../salt/dicts.js';
import { pythonOfNode } from '../../salt/python-values.js';
import { templatePathVariables } from '../../salt/sls-names.js';
import { PyDict, str, type PyValue } from '../../python/index.js';
import type { RenderingStep } from '../renderer.js';
import type { Variables } from './templates.js';

/** The variables of a source template. Later ones win: the step's arguments, Salt's own, `defaults`, `context`. */
export function stepVariables(
  step: RenderingStep | undefined,
  inTree: string | undefined,
  saltVariables: Variables,
): Variables {
  const variables = new Map<string, PyValue>().set('user', null).set('group', null).set('mode', null);
  const add = (value: PyValue, name: string): unknown => variables.set(name, value);
  if (inTree !== undefined) templatePathVariables(inTree).forEach(add);
  let defaults: PyValue = null;
  let context: PyValue = null;
  for (const [key, { node }] of step?.args ?? []) {
    const value = pythonOfNode(node);
    if (key === 'defaults') defaults = value;
    else if (key === 'context') context = value;
    else add(key === 'mode' && value !== null ? str(value).replace(/^0+/, '').padStart(4, '0') : value, key);
  }
  if (step) add(step.name, 'name');
  if (inTree !== undefined) add(`salt://${inTree}`, 'source');
  for (const [name, value] of saltVariables) {
    // Salt has no such variables, so a step's arguments may have these names.
    if (!(variables.has(name) && ['hosts', 'inventory', 'host', 'vars', 'params'].includes(name)))
      add(value, name);
  }
  const given = new PyDict();
  for (const names of [defaults, context]) if (names instanceof PyDict) update(given, names);
  for (const [name, value] of given) add(value, str(name));
  return variables;
}
