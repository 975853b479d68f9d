import { asDict } from '../../salt/dicts.js';
import { SaltFunctions } from '../../salt/functions/index.js';
import { Grains } from '../../salt/grains.js';
import { NeedsFacts, type Minion } from '../../salt/minion.js';
import { inventoryVariables } from '../../salt/other-hosts.js';
import { pythonOfValue } from '../../salt/python-values.js';
import { PyDict, type PyValue } from '../../python/index.js';
import type { TemplateContext, TemplateFile } from '../renderer.js';
import type { Engine } from './engines.js';
import type { Variables } from './templates.js';

/** A host as Salt sees it (a minion), with the variables that all its templates get. */
interface MinionScope {
  readonly minion: Minion;
  readonly salt: SaltFunctions;
  readonly variables: Variables;
}

/** Keeps one MinionScope for each compilation, which all the templates of that compilation share. */
export class Minions {
  private readonly known = new WeakMap<TemplateContext, MinionScope | 'unknown'>();
  private readonly expressions = new Map<string, TemplateFile>();

  constructor(private readonly engineOf: (file: TemplateFile) => Engine) {}

  /** Throws NeedsFacts where the host or its pillar is not known. */
  of(templateContext: TemplateContext): MinionScope {
    const { host } = templateContext;
    const known = this.known.get(templateContext);
    if (!host || known === 'unknown') throw new NeedsFacts();
    if (known) return known;
    const { facts, reader, inventory, fleetFacts, states: files } = templateContext;
    return this.remember(templateContext, {
      host,
      facts,
      reader,
      inventory,
      fleetFacts,
      files,
      grains: new Grains({ host, facts, reader }),
      pillar: asDict(pythonOfValue(host.vars), 'vars'),
      opts: new PyDict(
        Object.entries({ id: host.name, __cli: 'salt-call', saltenv: 'base', pillarenv: null, test: false }),
      ),
      evaluate: (expression, variables) => this.evaluate(expression, variables),
      warn: (problem) => {
        templateContext.warn(problem);
      },
    });
  }

  /** Sets the rendered pillar. Undefined means that it could not be rendered, and makes `of` throw NeedsFacts. */
  setPillar(templateContext: TemplateContext, pillar: PyDict | undefined): void {
    if (pillar) this.remember(templateContext, { ...this.of(templateContext).minion, pillar });
    else this.known.set(templateContext, 'unknown');
  }

  private remember(templateContext: TemplateContext, minion: Minion): MinionScope {
    const { grains, pillar, opts } = minion;
    const salt = new SaltFunctions(minion);
    const variables = new Map(
      Object.entries<PyValue>({ salt, grains, pillar, opts, saltenv: 'base', ...inventoryVariables(minion) }),
    );
    const scope = { minion, salt, variables };
    this.known.set(templateContext, scope);
    return scope;
  }

  private async evaluate(expression: string, variables: Readonly<Record<string, PyValue>>): Promise<PyValue> {
    const file = this.expressions.get(expression) ?? {
      path: expression,
      text: `{% do results.append(${expression}) %}`,
    };
    this.expressions.set(expression, file);
    const results: PyValue[] = [];
    await this.engineOf(file).environment.render(file, new Map(Object.entries({ ...variables, results })));
    return results[0] ?? null;
  }
}
