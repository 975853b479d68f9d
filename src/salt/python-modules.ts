// A tree's own Python modules. tssh runs none, and reads them only to say which of them the tree depends on.
import type { UnsupportedFeature } from '../input/unsupported-feature.js';
import { isFactOrDerived } from './grains/grains.js';

export interface PythonModule {
  /** The path that is shown to the user. */
  readonly file: string;
  /** What the module seems to supply. */
  readonly features: readonly UnsupportedFeature[];
}

/** Salt's folders in a states root, and the same without the underscore in a folder for `extension_modules`. */
const MODULE_PATH =
  /^(?:_|(?:.*\/)?_?ext\w*\/)(modules|states|grains|pillar|renderers)\/([a-z]\w*)(?:\/__init__)?\.py$/i;
const PUBLIC_FUNCTION = /^def ([a-z]\w*)/gim;
/** A text that is a key in a dict, as in `{'role': ...}` and `grains['role'] = ...`. */
const KEY = /['"]([\w-]+)['"](?=\s*:|\]\s*=[^=])/g;

export const isPythonModule = (inTree: string): boolean => MODULE_PATH.test(inTree);

export function readPythonModule(
  inTree: string,
  { path, text }: { path: string; text: string },
): PythonModule {
  const [, folder, stem = ''] = MODULE_PATH.exec(inTree) ?? [];
  const module = /^__virtualname__\s*=\s*['"](\w+)['"]/m.exec(text)?.[1] ?? stem;
  const found = (pattern: RegExp): string[] => [
    ...new Set([...text.matchAll(pattern)].map(([, name = '']) => name)),
  ];
  const functions = found(PUBLIC_FUNCTION).map((name) => `${module}.${name}`);
  const supplying = (names: readonly string[], ...kinds: UnsupportedFeature['kind'][]): PythonModule => ({
    file: path,
    features: kinds.flatMap((kind) => names.map((name) => ({ kind, name }))),
  });
  if (folder === 'modules') return supplying(functions, 'template function', 'module call');
  if (folder === 'states') return supplying(functions, 'state function');
  if (folder === 'grains')
    return supplying(
      found(KEY).filter((name) => !isFactOrDerived(name)),
      'grain',
    );
  return supplying([module], folder === 'pillar' ? 'external pillar' : 'renderer');
}

const GRAIN_USE =
  /\bgrains(?:\.(?:get|item|has_value)(?:['"]\])?\(\s*['"]|\[\s*['"]|\.)([\w-]+)|\b(?:[GP]@|grain\s*=\s*['"])([\w-]+)/g;

/** The grains that a line of a template or a top file reads. */
export const grainsIn = (line: string): string[] =>
  [...line.matchAll(GRAIN_USE)].map(([, read, matched]) => read ?? matched ?? '');
