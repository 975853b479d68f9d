const MIB = 1024 * 1024;

/** Every stated limit. Each has a row in docs/limits.md. */
export const LIMITS = {
  /** One state or inventory file. */
  fileBytes: 8 * MIB,
  /** Keys, values, punctuation, gaps and line ends in one YAML file: what its parser spends memory on. */
  yamlTokens: 1_000_000,
  /** Lists and maps inside one another. */
  nesting: 100,
  /** The values that the aliases of one file stand for. */
  aliasNodes: 500_000,
  /** The names that one range stands for. */
  rangeHosts: 50_000,
  /** The hosts of one inventory. */
  hosts: 100_000,
  /** The values in all the files of one inventory, with aliases written out. */
  inventoryValues: 500_000,
  /** The hosts of each range and each group, added up. */
  memberships: 1_000_000,
  /** What one template renders to. */
  templateOutputBytes: 16 * MIB,
  /** The steps of one host's plan. */
  steps: 20_000,
} as const;

export const formatCount = (count: number): string => count.toLocaleString('en-US');

export const formatBytes = (bytes: number): string =>
  bytes % MIB === 0 ? `${bytes / MIB} MiB` : `${formatCount(bytes)} bytes`;
