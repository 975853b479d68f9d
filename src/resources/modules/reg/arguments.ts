import { z } from 'zod';
import type { Hive, RegistryPlace, RegistryValue } from '../../../platform/api/registry.js';
import { plainText } from '../../api/arguments.js';
import { ArgumentError } from '../../api/state.js';

const HIVES = new Map<string, Hive>([
  ['HKEY_LOCAL_MACHINE', 'HKLM'],
  ['HKEY_CURRENT_USER', 'HKCU'],
  ['HKEY_USERS', 'HKU'],
  ['HKEY_CLASSES_ROOT', 'HKCR'],
  ['HKEY_CURRENT_CONFIG', 'HKCC'],
]);

/**
 * A registry key. The hive may end in a colon, as in PowerShell. `/` is no separator, since key names may contain it.
 */
const KEY = /^(\w+):?((?:\\[^\\\p{Cc}]{1,255})+)\\?$/u;

function hiveOf(name: string): Hive | undefined {
  const written = KEY.exec(name)?.[1]?.toUpperCase();
  return [...HIVES].find((names) => names.some((each) => each === written))?.[1];
}

export const placeArguments = {
  name: z
    .string()
    .refine(
      (name) => hiveOf(name) !== undefined,
      'must be a hive and a key below it, as in HKLM\\SOFTWARE\\Shop',
    )
    .describe('The key, after `HKLM`, `HKCU`, `HKU`, `HKCR`, `HKCC` or the long name of one.'),
  vname: plainText.optional().describe("The value's name. Without it, the key's default value."),
  use_32bit_registry: z.boolean().default(false).describe('The registry as 32-bit programs see it.'),
};

export const placeOf = (args: z.output<z.ZodObject<typeof placeArguments>>): RegistryPlace => ({
  hive: hiveOf(args.name) ?? 'HKLM',
  key: KEY.exec(args.name)?.[2]?.slice(1) ?? '',
  name: args.vname === '(Default)' ? '' : (args.vname ?? ''),
  narrow: args.use_32bit_registry,
});

export const valueArguments = {
  vdata: z
    .union([plainText, z.array(plainText)])
    .optional()
    .describe('The data. A number may be written as `0x1f`. Binary data is text, or a list of bytes.'),
  vtype: z
    .enum(['REG_SZ', 'REG_EXPAND_SZ', 'REG_MULTI_SZ', 'REG_DWORD', 'REG_QWORD', 'REG_BINARY'])
    .default('REG_SZ')
    .describe("The value's type."),
};

function numberOf(text: string, bits: number, what: string): bigint {
  if (/^(?:\d+|0x[\da-f]+)$/i.test(text) && BigInt(text) < 2n ** BigInt(bits)) return BigInt(text);
  throw new ArgumentError(
    'vdata',
    `${what} is a whole number from 0 to ${2n ** BigInt(bits) - 1n}, not "${text}".`,
  );
}

export function valueOf({ vdata, vtype: type }: z.output<z.ZodObject<typeof valueArguments>>): RegistryValue {
  if (type === 'REG_MULTI_SZ') {
    const data = [vdata ?? []].flat();
    if (data.includes(''))
      throw new ArgumentError('vdata', 'an empty text would end a REG_MULTI_SZ. Remove it.');
    return { type, data };
  }
  if (type === 'REG_BINARY' && Array.isArray(vdata))
    return { type, data: Buffer.from(vdata.map((byte) => Number(numberOf(byte, 8, 'a byte')))) };
  if (Array.isArray(vdata))
    throw new ArgumentError(
      'vdata',
      `a ${type} holds no list. Set "vtype: REG_MULTI_SZ", or give one value.`,
    );
  if (type === 'REG_BINARY') return { type, data: Buffer.from(vdata ?? '') };
  if (type === 'REG_SZ' || type === 'REG_EXPAND_SZ') return { type, data: vdata ?? '' };
  return { type, data: numberOf(vdata ?? '', type === 'REG_DWORD' ? 32 : 64, `a ${type}`) };
}
