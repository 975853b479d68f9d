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
