import type { Listing } from '../../engine/commands/compile.js';
import type { GraphEdge, GraphGroup, RequisiteGraph } from '../../engine/cross-host/graph.js';
import { groupedSections, ownError } from '../host-groups.js';
import { stepName } from '../step-title.js';
import { hostRanges } from '../text/host-ranges.js';
import type { Line } from '../text/line.js';

/**
 * What Mermaid could read as syntax, HTML, Markdown or an icon inside a quoted label. It also takes any line that has
 * "direction TB" for a statement.
 */
const SPECIAL = /[^\p{L}\p{N} .,/@()[\]:_-]|:(?!\d)|\b_|_\b|(?<=direction|^\d*[.)-]) |(?<=\])\(/gu;

const label = (...lines: string[]): string =>
  `"${lines.map((line) => line.replace(SPECIAL, (character) => `#${character.codePointAt(0) ?? 0};`)).join('<br>')}"`;

/** The requisites as a Mermaid flowchart. An arrow points to the step that runs later, and is thick between hosts. */
export function graphLines({ groups, outside, edges }: RequisiteGraph): Line[] {
  const lines = [
    ...groups.flatMap(groupLines),
    ...outside.map(({ node, steps, hosts }) => `${node}([${label(steps, `on ${hostRanges(hosts)}`)}])`),
    ...new Set(edges.map(edgeLine)),
  ];
  return [['flowchart TD'], ...lines.map((line) => [`  ${line}`])];
}

function groupLines({ node, hosts, steps }: GraphGroup): string[] {
  const counts = new Map<string, number>();
  const titleOf = (step: GraphGroup['steps'][number]): string => `${step.function} ${step.id}`;
  for (const step of steps) counts.set(titleOf(step), (counts.get(titleOf(step)) ?? 0) + 1);
  const stepLines = steps.map((step) => {
    // Only `names` makes several steps of one id, and then the name tells them apart.
    const name = counts.get(titleOf(step)) === 1 ? undefined : stepName(step);
    return `  ${step.node}[${label(step.id, step.function, ...(name ? [name] : []))}]`;
  });
  return [`subgraph ${node}[${label(hostRanges(hosts))}]`, ...stepLines, 'end'];
}

const edgeLine = ({ from, to, kind, acrossHosts }: GraphEdge): string =>
  `${from} ${acrossHosts ? '==>' : '-->'}${kind === 'require' ? '' : `|${kind}|`} ${to}`;

/** The hosts that the graph lacks, and why. */
export const leftOutLines = ({ hosts, error: overall }: Listing): Line[] =>
  groupedSections(
    Object.entries(hosts)
      .filter(([, { status }]) => status !== 'ok')
      .map(([host, { status, error }]) => ({
        host,
        status,
        error: ownError(error, overall),
        note: [],
        body: [],
      })),
  );
