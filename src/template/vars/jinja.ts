// Renders the Jinja in the vars of an Ansible inventory.
import { InputError } from '../../input/problem.js';
import { Scalar, type Value, type ValueMap } from '../../input/value.js';
import { parseLiteral } from '../../inventory/ansible/literal.js';
import { FailedVar, type VarTemplate } from '../../inventory/tags.js';
import type { VarRenderer, VarScope } from '../../inventory/vars.js';
import {
  defineFunction,
  iterate,
  PyDeferred,
  PyDict,
  PyError,
  PyFloat,
  pyFromValue,
  PyObject,
  PyTuple,
  resolveDeferred,
  str,
  checkNesting,
  Undefined,
  type PyValue,
} from '../../python/index.js';
import { Secret, type Secrets } from '../../secrets/index.js';
import { createEnvironment, JinjaError } from '../jinja/index.js';
import type { TemplateFile } from '../renderer.js';
import { ANSIBLE_FILTERS, ANSIBLE_GLOBALS, ANSIBLE_TESTS, loadYaml } from './ansible-filters.js';

/** Without this, `{{ ansible_os_family | default('Debian') }}` would silently be the default on every host. */
const FACT =
  /^ansible_(?:facts|distribution\w*|os_family|hostname|fqdn|domain|nodename|architecture|machine|kernel|system|default_ipv[46]|all_ipv[46]_addresses|interfaces|mem\w+_mb|processor\w*|service_mgr|pkg_mgr|virtualization_\w+|date_time|env|lsb|local|eth\d)$/;
const ONE_EXPRESSION = /^\{\{-?((?:(?!\{\{|\}\})[^])*?)-?\}\}$/;
/** The function that receives the value of a template that is one expression. No var can have this name. */
const KEEP = 'tssh__keep';

class Deferred extends PyDeferred {
  readonly typeName = 'value';

  constructor(override readonly resolve: () => PyValue) {
    super();
  }
}

class Variables extends Map<string, PyValue> {
  constructor(private readonly vars: PyDict) {
    super();
  }

  override get(name: string): PyValue | undefined {
    const value = this.has(name) ? super.get(name) : this.vars.get(name);
    if (value === undefined && FACT.test(name))
      throw new PyError(`"${name}" is a fact, which a var cannot read. Use facts in a state.`);
    return value;
  }
}

export function jinjaVarRenderer(fleet: VarScope, secrets: Secrets): VarRenderer {
  const environment = createEnvironment({
    trimBlocks: true,
    keepTrailingNewline: true,
    loadTemplate: () => undefined,
    loadYaml,
    secrets: secrets.forRecords,
    filters: ANSIBLE_FILTERS,
    tests: ANSIBLE_TESTS,
    globals: ANSIBLE_GLOBALS,
  });
  const files = new Map<VarTemplate, TemplateFile>();
  const members = [['all', fleet.hostNames], ['ungrouped', []], ...fleet.inventory.groups] as const;
  const groups = new PyDict(members.map(([name, hosts]) => [name, [...hosts]]));
  const dicts = new Map<string, PyDict>();
  const hostvars = new PyDict(fleet.hostNames.map((host) => [host, new Deferred(() => dictOf(host))]));

  function dictOf(host: string): PyDict {
    let dict = dicts.get(host);
    if (dict) return dict;
    const vars = fleet.varsOf(host);
    dict = new PyDict([...vars.keys()].map((name) => [name, new Deferred(() => pythonOf(vars, name))]))
      .set('inventory_hostname', host)
      .set('inventory_hostname_short', /^[\d.]+$/.test(host) ? host : (host.split('.')[0] ?? host))
      .set('group_names', fleet.groupsOf(host).toSorted())
      .set('groups', groups);
    dicts.set(host, dict);
    return dict;
  }

  function render(template: VarTemplate, host: string): Value {
    const file = files.get(template) ?? { path: template.at.file, text: sourceOf(template.text) };
    files.set(template, file);
    let whole: Value | undefined;
    const keep = defineFunction(KEEP, ['value'], ([value]) => {
      whole = valueOfPython(value);
      return null;
    });
    const text = environment.renderNow(
      file,
      new Variables(dictOf(host)).set('hostvars', hostvars).set(KEEP, keep),
    );
    // Ansible reads the output of a template with statements as a list, a map or a boolean if it looks like one.
    const looksTyped = /^(?:[[{]|True$|False$)/.test(text) && !/\bto_(?:nice_)?json\b/.test(template.text);
    return (
      whole ?? (looksTyped ? parseLiteral(text, (each) => Scalar.of(each)) : undefined) ?? Scalar.of(text)
    );
  }

  return (template, host) => {
    try {
      const value = render(template, host);
      if (template.source !== 'vault' || !(value instanceof Scalar) || typeof value.value !== 'string')
        return value;
      secrets.learn(value.text);
      return new Secret(() => value.text);
    } catch (error) {
      if (!(error instanceof JinjaError)) throw error;
      const message = `this var cannot be rendered for ${host}: ${error.reason}`;
      throw new InputError('inventory', { message, at: template.at });
    }
  };
}

function sourceOf(text: string): string {
  // Inside `{{ }}`, Ansible takes a backslash in a string as it stands.
  const escaped = text.includes('\\')
    ? text.replace(/\{\{[^]*?\}\}/g, (tag) => tag.replace(/\\(?!['"])/g, '\\\\'))
    : text;
  const expression = ONE_EXPRESSION.exec(escaped)?.[1];
  return expression === undefined ? escaped : `{% do ${KEEP}((${expression})) %}`;
}

function pythonOf(vars: ValueMap, name: string): PyValue {
  const value = vars.get(name) ?? [];
  if (value instanceof FailedVar) throw value.error;
  return resolveDeferred(pyFromValue(value));
}

function valueOfPython(given: PyValue, depth = 0): Value {
  checkNesting(depth);
  const value = resolveDeferred(given);
  if (value instanceof Undefined) return Scalar.of(value.or(''));
  if (value === null || typeof value === 'string' || typeof value === 'number') return Scalar.of(value);
  if (typeof value === 'boolean') return new Scalar(str(value), value);
  if (value instanceof PyFloat) return new Scalar(str(value), value.value);
  if (value instanceof PyDict)
    return new Map(value.entries().map(([key, item]) => [str(key), valueOfPython(item, depth + 1)]));
  const isSequence =
    Array.isArray(value) ||
    value instanceof PyTuple ||
    (value instanceof PyObject && value.iterate !== undefined);
  return isSequence ? iterate(value).map((item) => valueOfPython(item, depth + 1)) : Scalar.of(str(value));
}
