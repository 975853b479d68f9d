import type { InstalledPackage } from '../../api/packages.js';
import type { Probe } from '../../api/probe.js';
import { queryScript, successfulOutput } from '../commands/query.js';

export interface Database {
  readonly installed: ReadonlyMap<string, InstalledPackage>;
  readonly leftovers: ReadonlyMap<string, string>;
  readonly holds: readonly string[];
}

/** A probe of the whole database: `read` gets each package's name and these fields. */
function databaseProbe<Answer>(fields: readonly string[], read: (rows: string[][]) => Answer): Probe<Answer> {
  const format = ['Package', 'Architecture', ...fields].map((field) => `\${${field}}`).join('\\t');
  // Many hosts of a fleet have the same packages, and then share one answer.
  let last: { readonly text: string; readonly answer: Answer } | undefined;
  return {
    // Without the pattern `*`, dpkg-query omits a package hold on a package that is not installed.
    script: () => queryScript(['dpkg-query', '--show', `--showformat=${format}\\n`, '*']),
    parse(printed) {
      const text = successfulOutput('dpkg-query', printed);
      if (last?.text !== text) last = { text, answer: read(rowsOf(text)) };
      return [last.answer];
    },
  };
}

/** Each package's name, with its architecture if that is foreign, and then its fields. */
function rowsOf(text: string): string[][] {
  const native = ['', 'all', /^dpkg\t([^\t\n]*)/m.exec(text)?.[1]];
  return text
    .trimEnd()
    .split('\n')
    .map((line) => {
      const row = line.split('\t');
      const [name = '', architecture = ''] = row.splice(0, 2);
      row.unshift(native.includes(architecture) ? name : `${name}:${architecture}`);
      return row;
    });
}

const namesIn = (relations: string): string[] => relations.match(/(?<=^|[,|] )[^\s,:]+/g) ?? [];

export const database = databaseProbe(['Status', 'Version', 'Provides'], (rows): Database => {
  const installed = new Map<string, InstalledPackage>();
  const leftovers = new Map<string, string>();
  const holds: string[] = [];
  for (const [name = '', status = '', version = '', provides = ''] of rows) {
    const [wanted, , state = 'not-installed'] = status.split(' ');
    if (wanted === 'hold') holds.push(name);
    if (state === 'config-files') leftovers.set(name, version);
    else if (state !== 'not-installed')
      installed.set(name, { version, provides: namesIn(provides), broken: faultOf(name, state) });
  }
  return { installed, leftovers, holds };
});

function faultOf(name: string, state: string): string | undefined {
  if (state === 'installed' || state.startsWith('triggers-')) return undefined;
  const remedy = state === 'half-installed' ? `apt-get install --reinstall ${name}` : 'dpkg --configure -a';
  return `${state}; run "${remedy}" on the host to finish or see why`;
}

export const dependencies = databaseProbe(
  ['Pre-Depends', 'Depends', 'Recommends'],
  (rows) => new Map(rows.map(([name = '', ...relations]) => [name, relations.flatMap(namesIn)])),
);
