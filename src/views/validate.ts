import type { Unsupported } from '../compile/index.js';
import { statusMark } from './status.js';
import { bold, dim, type Line } from './text/line.js';
import { count } from './text/units.js';

interface Validated {
  readonly hosts: number;
  readonly files: number;
  readonly needsFacts: boolean;
}

export function validLines({ hosts, files, needsFacts }: Validated): Line[] {
  const found = `${count(hosts, 'host')}, ${count(files, 'state file')}`;
  const verdict: Line = [statusMark('ok'), ' ', bold('No mistakes found'), dim(` · ${found}`)];
  if (!needsFacts) return [verdict];
  return [verdict, ["  Some states depend on facts. To check those in full, run: tssh compile '*'"]];
}

/** Lists the Salt features that a state tree uses and tssh lacks, with the places that use them. */
export function unsupportedLines(unsupported: readonly Unsupported[]): Line[] {
  if (unsupported.length === 0) return [];
  const uses = unsupported.reduce((sum, { count: own }) => sum + own, 0);
  return [
    [bold('Not supported'), dim(` · ${count(uses, 'use')}`)],
    ...unsupported.flatMap(({ kind, name, count: own, places }): Line[] => [
      [String(own).padStart(5), '  ', bold(name), dim(`  ${kind}`)],
      ...places.map(({ file, line }): Line => [dim(`         ${file}:${line}`)]),
    ]),
  ];
}
