import { posix as paths } from 'node:path';
import { HostError, type Ask, type Probe } from '../../api/probe.js';
import { stripComments } from '../../shell/strip-comments.js';
import { successfulOutput } from '../commands/query.js';
import { quoteAll } from '../quote.js';
import functions from './systemd-units.sh';

export const PROPERTIES = [
  'Id',
  'LoadState',
  'ActiveState',
  'SubState',
  'UnitFileState',
  'NeedDaemonReload',
  'CanReload',
  'Type',
  'NRestarts',
  'SourcePath',
  'WantedBy',
  'TriggeredBy',
] as const;

export type Properties = Readonly<Partial<Record<(typeof PROPERTIES)[number], string>>>;

export interface Unit extends Properties {
  /** The sockets, timers and paths that start it. */
  readonly triggers: readonly Properties[];
  /** For a unit that was not found: the one unit whose file has that name as an alias. */
  readonly aliasOf?: string;
}

export const blocksOf = (text: string): Properties[] =>
  text
    .trim()
    .split('\n\n')
    .map((block) =>
      Object.fromEntries([...block.matchAll(/^(\w+)=(.*)$/gm)].map(([, key = '', value]) => [key, value])),
    );

/** systemctl quotes a name in a list if it has an escape, such as `\x2d`. */
export const namesIn = (list = ''): string[] => list.replaceAll('"', '').replaceAll('\\\\', '\\').split(' ');

function aliasOf({ Id = '', LoadState }: Properties, aliasLines: string): string | undefined {
  if (LoadState !== 'not-found') return undefined;
  const owners = [...aliasLines.matchAll(/^(.+?):Alias=(.*)$/gm)]
    .filter(([, , aliases = '']) => aliases.split(/\s+/).includes(Id))
    .map(([, file = '']) => paths.basename(file));
  // Several units may offer one alias, such as display-manager. It then means none of them.
  const [owner, ...others] = new Set(owners.filter((name) => name !== Id && !name.includes('@.')));
  return others.length === 0 ? owner : undefined;
}

const units: Probe<Unit> = {
  script: (names) => `${stripComments(functions)}\ntssh_units ${quoteAll([PROPERTIES.join(), ...names])}`,
  parse(printed, names) {
    const blocks = blocksOf(successfulOutput('systemctl show', printed));
    if (blocks.length !== names.length)
      throw new HostError(`systemctl did not describe ${names.join(', ')}.`);
    const [shown = '', aliasLines = ''] = printed.fields.slice(3).map(String);
    const triggers = new Map(blocksOf(shown).map((trigger) => [trigger.Id, trigger]));
    return blocks.map((unit) => ({
      ...unit,
      triggers: namesIn(unit.TriggeredBy).flatMap((name) => triggers.get(name) ?? []),
      aliasOf: aliasOf(unit, aliasLines),
    }));
  },
};

/** The unit with this name or alias. */
export async function unitNamed(key: string, ask: Ask): Promise<Unit> {
  const unit = await ask({ probe: units, key });
  return unit.aliasOf === undefined ? unit : ask({ probe: units, key: unit.aliasOf });
}
