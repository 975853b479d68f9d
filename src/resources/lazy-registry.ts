import { withManagedPaths, type StateDefinition, type StateRegistry } from './api/state.js';
import { withModuleDefaults } from './module-defaults.js';

/** A loader for each module, by the module's name: the part of a function's name before the dot. */
type Modules = Readonly<Record<string, () => readonly StateDefinition[]>>;

type Table = ReadonlyMap<string, StateDefinition>;

const tableOf = (definitions: readonly StateDefinition[]): Table =>
  new Map(definitions.map((definition) => [definition.name, definition]));

/** Loads a module only when one of its functions is needed, because building every schema would slow each start. */
export class LazyRegistry implements StateRegistry {
  private readonly loaded = new Map<string, Table>();
  private readonly added: Table;
  private whole: Table | undefined;

  constructor(
    private readonly modules: Modules,
    added: readonly StateDefinition[] = [],
  ) {
    this.added = tableOf(added);
  }

  /** Returns a registry that also has `definitions`. They replace built-in functions of the same name. */
  with(definitions: readonly StateDefinition[]): StateRegistry {
    return new LazyRegistry(this.modules, [
      ...this.added.values(),
      ...definitions.map(withModuleDefaults).map(withManagedPaths),
    ]);
  }

  get(name: string): StateDefinition | undefined {
    return this.added.get(name) ?? this.module(name.slice(0, name.indexOf('.')))?.get(name);
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  get size(): number {
    return this.all.size;
  }

  keys(): ReturnType<Table['keys']> {
    return this.all.keys();
  }

  values(): ReturnType<Table['values']> {
    return this.all.values();
  }

  entries(): ReturnType<Table['entries']> {
    return this.all.entries();
  }

  [Symbol.iterator](): ReturnType<Table['entries']> {
    return this.all.entries();
  }

  forEach(...given: Parameters<Table['forEach']>): void {
    this.all.forEach(...given);
  }

  private get all(): Table {
    const builtIn = (name: string): StateDefinition[] => [...(this.module(name)?.values() ?? [])];
    return (this.whole ??= tableOf([...Object.keys(this.modules).flatMap(builtIn), ...this.added.values()]));
  }

  private module(name: string): Table | undefined {
    if (!this.loaded.has(name) && Object.hasOwn(this.modules, name))
      this.loaded.set(name, tableOf(this.modules[name]?.() ?? []));
    return this.loaded.get(name);
  }
}
