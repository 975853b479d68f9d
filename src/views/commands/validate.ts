import type { Migration, Unsupported } from '../../compile/index.js';
import { statusMark } from '../status.js';
import { bold, dim, type Line } from '../text/line.js';
import { count } from '../text/units.js';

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
    ...unsupported.flatMap(({ kind, name, count: own, places, hosts }): Line[] => [
      [
        String(own).padStart(5),
        '  ',
        bold(name),
        dim(`  ${kind} · stops ${hosts === 0 ? 'no host' : count(hosts, 'host')}`),
      ],
      ...places.map(({ file, line }): Line => [dim(`         ${file}:${line}`)]),
    ]),
  ];
}

const MOST_NAMED = 4;

const some = (items: readonly string[]): string =>
  items.slice(0, MOST_NAMED).join(', ') +
  (items.length > MOST_NAMED ? ` and ${items.length - MOST_NAMED} more` : '');

function pythonModuleLines(modules: Migration['pythonModules']): Line[] {
  if (modules.length === 0) return [];
  return [
    [],
    [bold("The tree's Python modules"), dim(' · tssh runs none. To port one: tssh init --plugin NAME')],
    ...modules.flatMap(({ file, uses, hosts }): Line[] => [
      [
        '  ',
        bold(file),
        dim(
          uses.length === 0
            ? '  nothing is missing without it'
            : `  stops ${hosts === 0 ? 'no host' : count(hosts, 'host')}`,
        ),
      ],
      ...uses.map(({ name, places }): Line => [
        '    ',
        name,
        dim(`  ${some(places.map((at) => `${at.file}:${at.line}`))}`),
      ]),
    ]),
  ];
}

function undecidedLines(undecided: Migration['undecided']): Line[] {
  if (undecided.length === 0) return [];
  const byReason = new Map<string, string[]>();
  for (const { host, problem } of undecided) {
    const { at, message } = problem;
    const reason = (at ? `${at.file}:${at.line}: ` : '') + (message.split('\n')[0] ?? '');
    byReason.set(reason, [...(byReason.get(reason) ?? []), host]);
  }
  return [
    [
      `  ${count(undecided.length, 'host')} did not compile, perhaps only for want of real facts, answers or secrets:`,
    ],
    ...[...byReason]
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, MOST_NAMED)
      .map(([reason, hosts]): Line => [`    ${some(hosts)}`, dim(`  ${reason}`)]),
  ];
}

/** The answer for a Salt tree: how many hosts can move, and what would free the most others. */
export function migrationLines(migration: Migration): Line[] {
  const { ready, stopped, undecided, next, guessed } = migration;
  const all = ready.length + stopped.length + undecided.length;
  const facts = migration.hasGivenFacts ? 'the facts given' : 'the facts of Debian 12';
  const answers = guessed.length > 0 ? `, and made-up answers to ${some(guessed)}` : '';
  return [
    ...pythonModuleLines(migration.pythonModules),
    [],
    [
      bold(`${ready.length} of ${count(all, 'host')} can move today`),
      ready.length > 0 ? dim(` · ${some(ready)}`) : '',
    ],
    ...next.map(({ needs, frees }, index): Line => [
      `  ${index === 0 ? 'To free' : 'Then, to free'} ${count(frees.length, 'host')}: `,
      needs.join(', '),
    ]),
    ...(next.length > 0
      ? [[dim('  A file is not rendered past its first obstacle, so mending these may reveal others.')]]
      : []),
    ...undecidedLines(undecided),
    [dim(`  Judged with ${facts}${answers}. "tssh plan" asks the hosts.`)],
  ];
}
