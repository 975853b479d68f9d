import type { Ask } from '../api/probe.js';
import type { Hive, Registry, RegistryEntry, RegistryPlace, RegistryValue } from '../api/registry.js';
import { callWith } from './calls.js';
import { routine } from './commands/launch.js';
import { eachKey, probeOf } from './probing.js';

// .NET's names.
const HIVES: Readonly<Record<Hive, string>> = {
  HKLM: 'LocalMachine',
  HKCU: 'CurrentUser',
  HKU: 'Users',
  HKCR: 'ClassesRoot',
  HKCC: 'CurrentConfig',
};
const KINDS: Readonly<Record<RegistryValue['type'], string>> = {
  REG_SZ: 'String',
  REG_EXPAND_SZ: 'ExpandString',
  REG_MULTI_SZ: 'MultiString',
  REG_DWORD: 'DWord',
  REG_QWORD: 'QWord',
  REG_BINARY: 'Binary',
  REG_NONE: 'None',
};
const BITS = { REG_DWORD: 32, REG_QWORD: 64 } as const;

function readEntry(field: Buffer): RegistryEntry {
  const [kind = '', ...texts] = field.toString().split('\0');
  return { hasKey: kind !== '', value: kind === '' || kind === 'key' ? null : valueOf(kind, texts) };
}

function valueOf(kind: string, texts: readonly string[]): RegistryValue {
  const type =
    (Object.keys(KINDS) as RegistryValue['type'][]).find((each) => KINDS[each] === kind) ?? 'REG_NONE';
  const text = texts.join('\0');
  if (type === 'REG_MULTI_SZ') return { type, data: texts };
  if (type === 'REG_SZ' || type === 'REG_EXPAND_SZ') return { type, data: text };
  if (type === 'REG_BINARY' || type === 'REG_NONE') return { type, data: Buffer.from(text, 'base64') };
  return { type, data: BigInt.asUintN(BITS[type], BigInt(/^-?\d+$/.test(text) ? text : 0)) };
}

function textsOf(value: RegistryValue): readonly string[] {
  switch (value.type) {
    case 'REG_DWORD':
    case 'REG_QWORD':
      return [String(BigInt.asIntN(BITS[value.type], value.data))];
    case 'REG_BINARY':
    case 'REG_NONE':
      return [value.data.toString('base64')];
    default:
      return [value.data].flat();
  }
}

const wordsOf = ({ hive, narrow, key, name }: RegistryPlace): string[] => [
  HIVES[hive],
  narrow ? 'Registry32' : 'Registry64',
  key,
  name,
];

const shown = ({ hive, key, name }: RegistryPlace): string => `${name || '(Default)'} of ${hive}\\${key}`;

/** Keyed by a place's words as JSON. */
const entry = probeOf(
  eachKey((key) => callWith('Send-Value', JSON.parse(key) as string[])),
  readEntry,
);

export const registry = (ask: Ask): Registry => ({
  read: (place) => ask({ probe: entry, key: JSON.stringify(wordsOf(place)) }),
  set: (place, value) =>
    value
      ? routine(`set ${shown(place)}`, 'Set-Value', ...wordsOf(place), KINDS[value.type], ...textsOf(value))
      : routine(`create ${place.hive}\\${place.key}`, 'Set-Value', ...wordsOf(place), ''),
  remove: (place) => routine(`remove ${shown(place)}`, 'Remove-Value', ...wordsOf(place)),
});
