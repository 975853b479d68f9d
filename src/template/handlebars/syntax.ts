import type { Origin } from '../../input/problem.js';
import type { Scalar } from '../../input/value.js';
import type { Helper } from './functions.js';

/** A node of a parsed template. Its helper and block names have already been checked. */
export type Statement = Text | Output | Block;

export interface Text {
  readonly kind: 'text';
  readonly text: string;
  /** The line of the text's first character. */
  readonly line: number;
}

export interface Output {
  readonly kind: 'output';
  readonly at: Origin;
  readonly expression: Expression;
}

export const BLOCK_NAMES = ['if', 'unless', 'each', 'with'] as const;

export interface Block {
  readonly kind: 'block';
  readonly at: Origin;
  readonly name: (typeof BLOCK_NAMES)[number];
  readonly subject: Expression;
  /** The names in `as |item key|`. */
  readonly parameters: readonly string[];
  readonly body: readonly Statement[];
  readonly otherwise: readonly Statement[];
}

export type Expression = Literal | Path | Call;

interface Literal {
  readonly kind: 'literal';
  readonly value: Scalar;
}

export interface Path {
  readonly kind: 'path';
  readonly at: Origin;
  /** `name`: a bare name. `this`: written with `this.` or `./`. `data`: written with `@`. */
  readonly from: 'name' | 'this' | 'data';
  /** How many times `../` is written. */
  readonly depth: number;
  readonly parts: readonly string[];
}

export interface Call {
  readonly kind: 'call';
  readonly at: Origin;
  readonly name: string;
  readonly helper: Helper;
  readonly args: readonly Expression[];
}
