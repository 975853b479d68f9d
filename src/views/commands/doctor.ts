import type { Finding, HostDiagnosis } from '../../engine/commands/doctor/index.js';
import { hostTotals } from '../host-groups.js';
import { statusMark, statusWord } from '../status.js';
import { pad, widest } from '../text/columns.js';
import { bold, dim, indent, paragraphs, toned, type Line, type Span } from '../text/line.js';
import { quoted } from '../text/quoted.js';
import { transportLines } from '../transports.js';

const MARKS: Readonly<Record<Finding['status'], Span>> = {
  ok: statusMark('ok'),
  warning: toned('yellow', '!'),
  failed: statusMark('failed'),
};

/** `controller` says which tssh ran where, for whoever reads the output in a bug report. */
export function doctorLines(controller: string, hosts: Readonly<Record<string, HostDiagnosis>>): Line[] {
  const reports = Object.entries(hosts).map(([name, { status, error, checks }]): Line[] => [
    [statusMark(status), ' ', bold(name), '  ', statusWord(status)],
    ...indent(2, [...quoted(error?.message ?? ''), ...checkLines(checks)]),
  ]);
  return paragraphs([
    [[dim(controller)]],
    ...reports,
    transportLines(hosts),
    [hostTotals(Object.values(hosts))],
  ]);
}

function checkLines(checks: readonly Finding[]): Line[] {
  const columns = widest(checks.map(({ check }) => check));
  return checks.flatMap(({ check, status, detail, advice }): Line[] => {
    const [first = '', ...more] = [...detail.split('\n'), ...(advice === undefined ? [] : [advice])];
    return [
      [MARKS[status], ' ', pad(check, columns), '  ', first],
      ...indent(
        columns + 4,
        more.map((line) => [line]),
      ),
    ];
  });
}
