/** Something of Salt's that a tree uses and tssh lacks. */
export interface UnsupportedFeature {
  readonly kind: 'state function' | 'argument' | 'module call' | 'template function' | 'filter' | 'renderer';
  readonly name: string;
}
