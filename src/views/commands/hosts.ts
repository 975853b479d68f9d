import type { HostDescription, SettingSource } from '../../inventory/describe.js';
import type { Json } from '../../input/value.js';
import { pad, widest } from '../text/columns.js';
import { bold, dim, indent, paragraphs, toned, type Line } from '../text/line.js';
import { count } from '../text/units.js';
import { fields, inline } from '../text/value.js';

/** The widest that the value column gets, so that one long value does not push all sources off the screen. */
const VALUE_COLUMNS = 42;

/** The output of `tssh hosts`: each host's settings and vars, and where each value came from. */
export function hostsLines(hosts: Readonly<Record<string, HostDescription>>): Line[] {
  const sections = Object.entries(hosts).map(([name, host]) => hostLines(name, host));
  return paragraphs([...sections, [[bold(count(sections.length, 'host'))]]]);
}

function hostLines(name: string, { groups, vars, sources, error, ...settings }: HostDescription): Line[] {
  const values = [
    ...Object.entries(settings).filter(([setting]) => setting in sources),
    ...leaves('vars', vars).filter(([path]) => path !== 'vars'),
  ].map(([key, value]) => [key, inline(value)] as const);
  const columns = Math.min(VALUE_COLUMNS, widest(values.map(([, text]) => text)));
  const rows = fields(
    values.map(([key, text]) => [key, [pad(text, columns), dim(sourceText(sources[key]))]]),
  );
  const errors = error?.split('\n').map((text): Line => [toned('red', text)]) ?? [];
  return [[bold(name), ...groups.map((group) => dim(`  @${group}`))], ...indent(2, [...errors, ...rows])];
}

/** Flattens nested maps into pairs of a dotted path and a value. */
function leaves(path: string, value: Json): [string, Json][] {
  const isMap = typeof value === 'object' && value !== null && !Array.isArray(value);
  const entries: [string, Json][] = isMap ? Object.entries(value) : [];
  if (entries.length === 0) return [[path, value]];
  return entries.flatMap(([key, inner]) => leaves(`${path}.${key}`, inner));
}

function sourceText(source: SettingSource | undefined): string {
  if (!source) return '';
  if (source.because !== undefined) return `  chosen because ${source.because}`;
  const level = source.group === undefined ? source.level : `@${source.group}`;
  const place = source.file === undefined ? '' : `, ${source.file}:${source.line ?? 1}`;
  const below = source.appendedTo ? `, added to ${sourceText(source.appendedTo).trim()}` : '';
  return `  ${level}${place}${source.template ? ', a template' : ''}${below}`;
}
