import { valueOf } from '../../src/input/node.js';
import { describeProblem } from '../../src/input/problem.js';
import { fromJson, toJson } from '../../src/input/value.js';
import { linesOf, parseYaml } from '../../src/input/yaml/yaml.js';
import { DeferredValues } from '../../src/template/deferred.js';
import { createRenderers } from '../../src/template/index.js';

export const handlebars = createRenderers().get('handlebars');

/** `vars` is plain data, or YAML text where a test needs a scalar's spelling, such as `0644`. */
export function scopeOf(vars) {
  const value =
    typeof vars === 'string'
      ? valueOf(parseYaml(vars, { code: 'inventory', locate: linesOf('vars', vars) }))
      : fromJson(vars);
  const names = new Map([
    ['host', fromJson({ name: 'web1', address: '127.0.0.1', groups: ['web'] })],
    ['vars', value],
  ]);
  const templateContext = { deferred: new DeferredValues() };
  return { names, templateContext, assumptions: { decide: () => false, noteUnknown: () => undefined } };
}

function outputOf({ output, findings }) {
  if (findings.length > 0) throw new Error(findings.map(describeProblem).join('\n'));
  return output;
}

export const renderText = async (text, vars = {}) =>
  outputOf(await handlebars.renderText({ path: 't.hbs', text }, scopeOf(vars)));
export const renderNode = async (text, vars = {}) =>
  outputOf(await handlebars.renderData({ path: 's.yaml', text }, scopeOf(vars)));
export const renderData = async (text, vars = {}) => toJson(valueOf(await renderNode(text, vars)));
