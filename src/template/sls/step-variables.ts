import { update } from '../../salt/dicts.js';
import { pythonOfNode } from '../../salt/python-values.js';
import { templatePlace } from '../../salt/sls-names.js';
import { PyDict, str, type PyValue } from '../../source/python/index.js';
import type { RenderingStep } from '../dialect.js';
import type { Variables } from './templates.js';

/** What a file's template sees: its step's arguments, then Salt's own names, then `defaults` and `context`. */
export function stepVariables(
  step: RenderingStep | undefined,
  inTree: string | undefined,
  salts: Variables,
): Variables {
  const variables = new Map<string, PyValue>([
    ['user', null],
    ['group', null],
    ['mode', null],
  ]);
  for (const [name, text] of inTree === undefined ? [] : templatePlace(inTree)) variables.set(name, text);
  const given = new Map([...(step?.args ?? [])].map(([key, { node }]) => [key, pythonOfNode(node)]));
  const context = new PyDict();
  for (const key of ['defaults', 'context']) {
    const names = given.get(key);
    given.delete(key);
    if (names instanceof PyDict) update(context, names);
  }
  const mode = given.get('mode') ?? null;
  if (mode !== null) given.set('mode', str(mode).replace(/^0+/, '').padStart(4, '0'));
  if (step) given.set('name', step.name);
  if (inTree !== undefined) given.set('source', `salt://${inTree}`);
  for (const [name, value] of [...given, ...salts, ...context]) variables.set(str(name), value);
  return variables;
}
