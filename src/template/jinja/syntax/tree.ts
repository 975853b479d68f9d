import type { PyValue } from '../../../python/index.js';

export type Arithmetic = '+' | '-' | '*' | '/' | '//' | '%' | '**' | '~';
export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not in';

export interface Arguments {
  readonly positional: readonly Expression[];
  readonly keywords: readonly (readonly [string, Expression])[];
  /** `*list` and `**dict` */
  readonly spread?: Expression;
  readonly spreadKeywords?: Expression;
}

/** One use of a filter or test, without the value that it is applied to. */
export interface FilterCall {
  readonly name: string;
  readonly args: Arguments;
  readonly line: number;
}

export type Expression = { readonly line: number } & Readonly<
  | { kind: 'constant'; value: PyValue }
  | { kind: 'name'; name: string }
  | { kind: 'list' | 'tuple'; items: readonly Expression[] }
  | { kind: 'dict'; keysAndValues: readonly Expression[] }
  | { kind: 'attribute'; subject: Expression; name: string }
  | { kind: 'item'; subject: Expression; key: Expression }
  | { kind: 'slice'; subject: Expression; bounds: readonly Expression[] }
  | { kind: 'call'; callee: Expression; args: Arguments }
  | { kind: 'filter' | 'test'; subject: Expression; application: FilterCall }
  | { kind: 'not' | 'negative' | 'positive'; operand: Expression }
  | { kind: 'arithmetic'; operator: Arithmetic; left: Expression; right: Expression }
  | { kind: 'and' | 'or'; left: Expression; right: Expression }
  | { kind: 'comparison'; first: Expression; rest: readonly (readonly [Comparison, Expression])[] }
  | { kind: 'choice'; test: Expression; then: Expression; otherwise?: Expression }
>;

export type Target = Readonly<
  | { kind: 'name'; name: string }
  | { kind: 'member'; namespace: string; name: string }
  | { kind: 'tuple'; items: readonly Target[] }
>;

export type Body = readonly Statement[];

export interface MacroDefinition {
  readonly name: string;
  readonly parameters: readonly { readonly name: string; readonly fallback?: Expression }[];
  readonly body: Body;
  /** The variables that the body reads. A macro accepts `varargs`, `kwargs` or `caller` only if it reads them. */
  readonly reads: ReadonlySet<string>;
}

export type Statement = { readonly line: number } & Readonly<
  | { kind: 'text'; text: string }
  | { kind: 'print' | 'do'; value: Expression }
  | { kind: 'if'; branches: readonly (readonly [Expression, Body])[]; otherwise: Body }
  | {
      kind: 'for';
      target: Target;
      items: Expression;
      test?: Expression;
      recursive: boolean;
      body: Body;
      otherwise: Body;
    }
  | { kind: 'break' | 'continue' }
  | { kind: 'set'; target: Target; value: Expression }
  | { kind: 'capture'; target?: Target; filters: readonly FilterCall[]; body: Body }
  | { kind: 'with'; bindings: readonly (readonly [Target, Expression])[]; body: Body }
  | { kind: 'macro'; macro: MacroDefinition }
  | { kind: 'callBlock'; call: Expression & { kind: 'call' }; caller: MacroDefinition }
  | { kind: 'import'; template: Expression; withContext: boolean; name: string; filter?: string }
  | {
      kind: 'from';
      template: Expression;
      withContext: boolean;
      names: readonly (readonly [string, string])[];
    }
  | { kind: 'include'; template: Expression; withContext: boolean; ignoreMissing: boolean }
  | { kind: 'extends'; template: Expression }
  | { kind: 'block'; name: string; scoped: boolean; required: boolean; body: Body }
>;

export type ExpressionOf<Kind> = Expression & { readonly kind: Kind };
export type StatementOf<Kind> = Statement & { readonly kind: Kind };
