/** Something of Salt's that a tree uses and tssh lacks. */
export interface UnsupportedFeature {
  readonly kind: 'state function' | 'argument' | 'module call' | 'template function' | 'filter' | 'renderer';
  readonly name: string;
}

/** An unsupported feature with every line that uses it, as `tssh validate` reports it. */
export interface Unsupported extends UnsupportedFeature {
  readonly count: number;
  readonly places: readonly { readonly file: string; readonly line: number }[];
}
