// The state of compiling one template. statements.ts and expressions.ts do the compiling.
import { didYouMean } from '../../../input/did-you-mean.js';
import { PyError, PyFunction } from '../../../python/index.js';
import type { TemplateFile } from '../../renderer.js';
import type { FilterCall } from '../syntax/tree.js';
import type { Execute } from './frame.js';
import type { Site } from './output.js';

export interface Block {
  readonly body: Execute;
  readonly required: boolean;
}

/** A template file compiled to closures. All hosts share it. */
export interface Template {
  readonly body: Execute;
  readonly blocks: ReadonlyMap<string, Block>;
  /** Uses of filters and tests that do not exist. Each is an error only if rendering reaches it. */
  readonly unknown: readonly { readonly message: string; readonly line: number }[];
}

export type FiltersAndTests = Readonly<Record<'filter' | 'test', ReadonlyMap<string, PyFunction>>>;

export const describeUnknown = (
  filtersAndTests: FiltersAndTests,
  kind: keyof FiltersAndTests,
  name: string,
): string => `There is no ${kind} "${name}".${didYouMean(name, filtersAndTests[kind].keys())}`;

/** Collects a file's blocks and its unknown filters and tests while the file is compiled. */
export class Compiler {
  readonly blocks = new Map<string, Block>();
  readonly unknown: { message: string; line: number }[] = [];
  /** Set while the inside of a loop with a cache is compiled. */
  inCachedLoop = false;

  constructor(
    private readonly file: TemplateFile,
    private readonly filtersAndTests: FiltersAndTests,
  ) {}

  site({ line }: { readonly line: number }, literal = false): Site {
    return { file: this.file, line, literal };
  }

  find(kind: keyof FiltersAndTests, { name, line }: FilterCall): PyFunction {
    const known = this.filtersAndTests[kind].get(name);
    if (known) return known;
    const message = describeUnknown(this.filtersAndTests, kind, name);
    this.unknown.push({ message, line });
    return new PyFunction(name, () => {
      throw new PyError(message);
    });
  }
}
