// Renders the `!template` vars of an inventory.
import { InputError, type Origin } from '../../input/problem.js';
import { fromJson, Scalar, type Value, type ValueMap } from '../../input/value.js';
import type { VarTemplate } from '../../inventory/tags.js';
import { BrokenVar, type VarRenderer, type VarScope } from '../../inventory/vars.js';
import type { Secrets } from '../../secrets/index.js';
import { DeferredValues } from '../deferred.js';
import { wordedForVar } from '../handlebars/jinja-mistakes.js';
import { parseTemplate } from '../handlebars/parse.js';
import { helpersWith, type TemplateHelper } from '../handlebars/plugin-helpers.js';
import { refuseAt, runTemplate, type Writer } from '../handlebars/run.js';
import type { Statement } from '../handlebars/syntax.js';
import { TextWriter } from '../handlebars/text-writer.js';
import { translate } from '../handlebars/translate.js';
import type { Scope, TemplateTree } from '../renderer.js';
import { Unknown } from '../unknown.js';

const NO_FACTS = 'A var cannot read facts: use them in a state.';
const nothing = (): undefined => undefined;
const NO_FILES: TemplateTree = {
  shown: 'the inventory',
  list: () => [],
  ...{ find: nothing, shownPathOf: nothing, pathOf: nothing, noteRead: nothing },
};

export function handlebarsVarRenderer(
  fleet: VarScope,
  secrets: Secrets,
  pluginHelpers?: ReadonlyMap<string, TemplateHelper>,
): VarRenderer {
  const { inventory } = fleet;
  const helpers = helpersWith(pluginHelpers);
  const compiled = new Map<VarTemplate, readonly Statement[]>();
  let inventoryValue: ValueMap | undefined;

  function statementsOf(template: VarTemplate): readonly Statement[] {
    const locate = (): VarTemplate['at'] => template.at;
    try {
      const statements =
        compiled.get(template) ?? translate(parseTemplate(template.text, locate), locate, helpers);
      compiled.set(template, statements);
      return statements;
    } catch (error) {
      throw error instanceof InputError
        ? new BrokenVar(wordedForVar(error.problems[0]?.message ?? ''), template.at)
        : error;
    }
  }

  const identityOf = (name: string): Value =>
    fromJson({ name, address: inventory.hosts.get(name)?.login.host ?? name, groups: fleet.groupsOf(name) });

  function scopeOf(host: string, deferred: DeferredValues, at: Origin): Scope {
    inventoryValue ??= new Map<string, Value>([
      ['hosts', new Map(fleet.hostNames.map((name) => [name, identityOf(name)]))],
      ['groups', new Map([...inventory.groups].map(([name, members]) => [name, fromJson(members)]))],
    ]);
    return {
      names: new Map([
        ['host', identityOf(host)],
        ['vars', fleet.varsOf(host)],
        ['inventory', inventoryValue],
      ]),
      assumptions: { decide: () => false, noteUnknown: () => refuseAt(at, NO_FACTS) },
      templateContext: {
        host: inventory.hosts.get(host),
        inventory,
        states: NO_FILES,
        deferred,
        warn: nothing,
      },
    };
  }

  /** A template that is one tag and nothing else gives that tag's value, which may be a number, a list or a map. */
  function render(template: VarTemplate, host: string): Value {
    const statements = statementsOf(template);
    const text = new TextWriter(() => template.at);
    const deferred = new DeferredValues();
    let whole: Value | undefined;
    const keeper: Writer = { text: nothing, value: (value) => (whole = value) };
    const isOneTag = statements.length === 1 && statements[0]?.kind === 'output';
    const [finding] = runTemplate(
      statements,
      scopeOf(host, deferred, template.at),
      isOneTag ? keeper : text,
      secrets.forRecords,
    );
    if (!finding && deferred.references.length > 0)
      throw new BrokenVar("a var cannot use a step's output.", template.at);
    const result = whole ?? Scalar.of(text.output);
    if (!finding && !(result instanceof Unknown)) return result;
    const hint = /\bfacts\b/.test(template.text) ? ` ${NO_FACTS}` : '';
    const reason = finding?.message ?? 'this value is not known before a run.';
    throw new InputError('inventory', { message: `for ${host}, ${reason}${hint}`, at: template.at });
  }

  return render;
}
