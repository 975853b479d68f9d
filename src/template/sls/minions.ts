import { asDict } from '../../salt/dicts.js';
import { SaltFunctions } from '../../salt/functions/index.js';
import { Grains } from '../../salt/grains.js';
import { NeedsFacts, type Minion } from '../../salt/minion.js';
import { pythonOfValue } from '../../salt/python-values.js';
import { PyDict, type PyValue } from '../../python/index.js';
import type { TemplateContext } from '../dialect.js';
import type { TemplateFile } from '../renderer.js';
import type { Engine } from './engines.js';
import type { Variables } from './templates.js';

/** A minion, with the names that each of its templates sees. */
export interface Setting {
  readonly minion: Minion;
  readonly salt: SaltFunctions;
  readonly variables: Variables;
}

/** Keeps what the templates of one way through the tree share. */
export class Settings {
  private readonly known = new WeakMap<TemplateContext, Setting | 'unknown'>();
  private readonly expressions = new Map<string, TemplateFile>();

  constructor(private readonly engineOf: (file: TemplateFile) => Engine) {}

  /** Throws NeedsFacts where the host or its pillar is not known. */
  of(surroundings: TemplateContext): Setting {
    const { host } = surroundings;
    const known = this.known.get(surroundings);
    if (!host || known === 'unknown') throw new NeedsFacts();
    if (known) return known;
    const { facts, reader, inventory, states: files } = surroundings;
    return this.settle(surroundings, {
      host,
      facts,
      reader,
      inventory,
      files,
      grains: new Grains({ host, facts, reader }),
      pillar: asDict(pythonOfValue(host.vars), 'vars'),
      opts: new PyDict(
        Object.entries({ id: host.name, __cli: 'salt-call', saltenv: 'base', pillarenv: null, test: false }),
      ),
      evaluate: (expression, variables) => this.evaluate(expression, variables),
      warn: (problem) => {
        surroundings.warn(problem);
      },
    });
  }

  /** Without a pillar, it turned out to depend on what is not known. */
  setPillar(surroundings: TemplateContext, pillar: PyDict | undefined): void {
    if (pillar) this.settle(surroundings, { ...this.of(surroundings).minion, pillar });
    else this.known.set(surroundings, 'unknown');
  }

  private settle(surroundings: TemplateContext, minion: Minion): Setting {
    const { grains, pillar, opts } = minion;
    const salt = new SaltFunctions(minion);
    const variables = new Map(Object.entries<PyValue>({ salt, grains, pillar, opts, saltenv: 'base' }));
    const setting = { minion, salt, variables };
    this.known.set(surroundings, setting);
    return setting;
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
