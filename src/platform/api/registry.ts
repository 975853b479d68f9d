import type { RunCommand } from './operation.js';

export type Hive = 'HKLM' | 'HKCU' | 'HKU' | 'HKCR' | 'HKCC';

/** Where a value is. The empty name is the key's default value. */
export interface RegistryPlace {
  readonly hive: Hive;
  readonly key: string;
  readonly name: string;
  /** Use the registry view of a 32-bit program. */
  readonly narrow: boolean;
}

export type RegistryValue =
  | { readonly type: 'REG_SZ' | 'REG_EXPAND_SZ'; readonly data: string }
  | { readonly type: 'REG_MULTI_SZ'; readonly data: readonly string[] }
  /** The number is unsigned. */
  | { readonly type: 'REG_DWORD' | 'REG_QWORD'; readonly data: bigint }
  /** `REG_NONE` stands for all the rarer types, and is only ever read. */
  | { readonly type: 'REG_BINARY' | 'REG_NONE'; readonly data: Buffer };

export interface RegistryEntry {
  readonly hasKey: boolean;
  readonly value: RegistryValue | null;
}

/** Reads through the host's cache, and builds operations without running them. */
export interface Registry {
  read(place: RegistryPlace): Promise<RegistryEntry>;
  /** Creates the key and its parents, and sets the value if one is given. */
  set(place: RegistryPlace, value: RegistryValue | undefined): RunCommand;
  remove(place: RegistryPlace): RunCommand;
}
