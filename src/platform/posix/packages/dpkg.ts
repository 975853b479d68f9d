import type { InstalledPackage } from '../../api/packages.js';
import type { Probe } from '../../api/probe.js';
import { queryScript, successfulOutput } from '../commands/query.js';

export interface Database {
  readonly installed: Map<string, InstalledPackage>;
  readonly leftovers: Map<string, string>;
  readonly holds: string[];
}

/** A probe of the whole database: `read` gets each package's name and these fields. */
function databaseProbe<Answer>(fields: readonly string[], read: (rows: string[][]) => Answer): Probe<Answer> {
  const format = ['Package', 'Architecture', ...fields].map((field) => `\${${field}}`).join('\\t');
  return {
    // Without the pattern `*`, dpkg-query omits a package hold on a package that is not installed.
    script: () => queryScript(['dpkg-query', '--show', `--showformat=${format}\\n`, '*']),
    parse(printed) {
      const rows = successfulOutput('dpkg-query', printed)
        .trimEnd()
        .split('\n')
        .map((row) => row.split('\t'));
      const native = ['', 'all', rows.find(([name]) => name === 'dpkg')?.[1]];
      const named = rows.map(([name = '', architecture = '', ...rest]) => [
        native.includes(architecture) ? name : `${name}:${architecture}`,
        ...rest,
      ]);
      return [read(named)];
    },
  };
}

const namesIn = (relations: string): string[] => relations.match(/(?<=^|[,|] )[^\s,:]+/g) ?? [];

export const database = databaseProbe(['Status', 'Version', 'Provides'], (rows) => {
  const found: Database = { installed: new Map(), leftovers: new Map(), holds: [] };
  for (const [name = '', status = '', version = '', provides = ''] of rows) {
    const [wanted, , state = 'not-installed'] = status.split(' ');
    if (wanted === 'hold') found.holds.push(name);
    if (state === 'config-files') found.leftovers.set(name, version);
    else if (state !== 'not-installed')
      found.installed.set(name, { version, provides: namesIn(provides), broken: faultOf(name, state) });
  }
  return found;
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
