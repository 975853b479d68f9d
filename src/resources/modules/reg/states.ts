import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { RegistryPlace, RegistryValue } from '../../../platform/api/registry.js';
import type { Json } from '../../../input/value.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing, type Thing } from '../../api/things.js';
import { change, right } from '../../api/verdict.js';
import { placeArguments, placeOf, valueArguments, valueOf } from './arguments.js';

function shown({ data }: RegistryValue): Json {
  if (Buffer.isBuffer(data)) return data.toString('hex');
  return typeof data === 'object' ? [...data] : String(data);
}

const keyOf = ({ hive, key, name, narrow }: RegistryPlace): string =>
  `${hive}\\${key}: ${name || '(default)'}${narrow ? ' (32-bit)' : ''}`.toLowerCase();

function presentValue(place: RegistryPlace, value: RegistryValue): Thing {
  const args = { name: `${place.hive}\\${place.key}`, vname: place.name, use_32bit_registry: place.narrow };
  return presentThing(
    'registry value',
    keyOf(place),
    { function: 'reg.absent', args },
    { type: value.type, data: JSON.stringify(shown(value)) },
  );
}

export const regPresent = defineState({
  name: 'reg.present',
  summary:
    'A key of the registry has this value. With neither `vname` nor `vdata`, the key only has to exist.',
  example:
    'HKLM\\SOFTWARE\\Shop:\n  reg.present:\n    - vname: Workers\n    - vdata: 4\n    - vtype: REG_DWORD\n',
  platforms: ['windows'],
  effects: 'commands',
  schema: z.strictObject({ ...placeArguments, ...valueArguments }),
  prepare: (args) => ({
    place: placeOf(args),
    wanted: (args.vname ?? args.vdata) === undefined ? undefined : valueOf(args),
  }),
  owns: ({ place, wanted }) => (wanted ? [presentValue(place, wanted)] : []),
  async check({ place, wanted }, host) {
    const { hasKey, value } = await host.registry().read(place);
    if (hasKey && !wanted) return right('the key exists');
    if (isDeepStrictEqual(value, wanted)) return right('it has this value');
    // If the new value is a secret, hide both values. Masking would miss the old secret, and a secret shown in hex.
    const isSecret = wanted !== undefined && !host.showsSecrets && host.holdsSecret(String(wanted.data));
    const told = (each: RegistryValue | null): Json => each && (isSecret ? 'a secret' : shown(each));
    return change({
      todo: wanted ? 'set the value' : 'create the key',
      done: wanted ? 'set the value' : 'created the key',
      changes: {
        ...(!hasKey && { key: { old: null, new: `${place.hive}\\${place.key}` } }),
        ...(wanted && { value: { old: told(value), new: told(wanted) } }),
        ...(wanted &&
          wanted.type !== value?.type && { type: { old: value?.type ?? null, new: wanted.type } }),
      },
      operations: [host.registry().set(place, wanted)],
    });
  },
});

export const regAbsent = defineState({
  name: 'reg.absent',
  summary: 'A key of the registry does not have this value. The key itself stays.',
  example: 'HKLM\\SOFTWARE\\Shop:\n  reg.absent:\n    - vname: Debug\n',
  platforms: ['windows'],
  effects: 'commands',
  schema: z.strictObject(placeArguments),
  prepare: placeOf,
  pruning: { takes: ['vname', 'use_32bit_registry'] },
  owns: (place) => [absentThing('registry value', keyOf(place))],
  async check(place, host) {
    const { value } = await host.registry().read(place);
    if (!value) return right('there is no such value');
    return change({
      todo: 'remove the value',
      done: 'removed the value',
      changes: { value: { old: shown(value), new: null } },
      operations: [host.registry().remove(place)],
    });
  },
});
